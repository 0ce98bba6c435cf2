#include "machine/environment.h"

#include "util/mem.h"
#include "util/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* pam_env takes off a first quote even if no quote closes it. */
static const char *unquoted(const char *value)
{
    size_t length = strlen(value);
    if (*value != '"' && *value != '\'')
        return value;
    bool closed = length > 1 && strchr("\"'", value[length - 1]);
    return mem_copy(value + 1, length - 1 - closed);
}

/* "NAME=value", a bare "NAME" (which unsets it), or NULL for a line that does nothing. pam_env cuts a line at
 * any '#', even between quotes, and keeps a stray CR in the value. */
static const char *environment_parse_line(const char *line)
{
    line += strspn(line, " \t");
    if (text_starts(line, "export "))
        line += strlen("export ");
    line = text_before(line, "#\n");
    const char *name = text_before(line, "="), *value = text_after(line, "=");
    if (!text_made_of(name, TEXT_NAME_CHARACTERS))
        return NULL;
    return value ? text_format("%s=%s", name, unquoted(value)) : name;
}

/* The next line as pam_env joins it: a final backslash continues it, past blank lines and comments.
 */
static const char *take_joined_line(const char **rest)
{
    char *joined = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&joined, &size);
    bool ended = false;
    while (stream && !ended && *(*rest += strspn(*rest, "\n"))) {
        const char *line = *rest, *end = strchrnul(line, '\n'), *first = line + strspn(line, " \t"),
                   *last = end;
        *rest = end;
        if (first == end || *first == '#')
            continue;
        while (strchr(" \t", last[-1]))
            last--;
        ended = last[-1] != '\\' || memchr(line, '#', (size_t)(end - line));
        fwrite(line, 1, (size_t)((ended ? end : last - 1) - line), stream);
    }
    const char *line = stream && fclose(stream) == 0 && ended ? text_copy(joined) : NULL;
    free(joined);
    return line;
}

/* What `derive` makes of each line, where that is not NULL. Each line is freed at once, since the file may be
 * huge. */
static struct text_list derive_from_lines(const struct tree *tree, const struct catalog *catalog,
                                          const char *(*derive)(const char *line,
                                                                const struct catalog *catalog))
{
    struct text_list results = {0};
    struct pool *file = pool_new(), *outer = pool_use(file);
    const char *rest = text_or(tree_file(tree, ENVIRONMENT_FILE).data, "");
    while (*rest && results.count <= VARIABLES_MAX) {
        struct pool *scratch = pool_new();
        pool_use(scratch);
        const char *result = derive(text_or(take_joined_line(&rest), ""), catalog);
        pool_use(outer);
        list_add_if(&results, result, text_copy(result));
        pool_free(scratch);
    }
    pool_use(outer);
    pool_free(file);
    return results;
}

static const char *assignment_in(const char *line, const struct catalog *catalog)
{
    (void)catalog;
    return environment_parse_line(line);
}

struct text_list environment_read(const struct tree *tree)
{
    struct text_list assignments = {0}, lines = derive_from_lines(tree, NULL, assignment_in);
    if (lines.count > VARIABLES_MAX)
        return lines;
    FOR_EACH (line, lines) {
        if (strchr(line, '='))
            list_add(&assignments, line);
        else
            assignment_set(&assignments, line, NULL);
    }
    return assignments;
}

struct text_list environment_file_parse(const char *text)
{
    struct text_list variables = {0};
    FOR_EACH (line, text_split(text, "\n")) {
        const char *name = text_trim(text_before(line, "=")), *value = text_after(line, "=");
        if (value && text_made_of(name, TEXT_NAME_CHARACTERS))
            list_add(&variables, text_format("%s=%s", name, unquoted(text_trim(value))));
    }
    return variables;
}

static const char *flaw_of(const char *line, const char *assignment)
{
    if (text_starts(line, TEXT_BOM))
        return "follows a byte order mark (BOM), so logins do not get it";
    if (strchr(assignment, '\r'))
        return "has a Windows line end (CRLF), which logins get as part of its value";
    const char *comment = strchr(line, '#');
    if (comment && !strchr(" \t", comment[-1]))
        return "has a '#', where logins cut its value short, even between quotes";
    return text_equal(assignment, text_trim(assignment))
               ? NULL
               : "ends in a blank, which logins get as part of its value";
}

static const char *flaw_in(const char *line, const struct catalog *catalog)
{
    const char *meant = environment_parse_line(text_without_bom(line));
    const char *flaw = meant ? flaw_of(line, meant) : NULL;
    return flaw && catalog_knows_variable(catalog, text_before(meant, "="))
               ? text_format("%s in %s %s.", text_before(meant, "="), ENVIRONMENT_FILE, flaw)
               : NULL;
}

struct text_list environment_flaws(const struct tree *tree, const struct catalog *catalog)
{
    return derive_from_lines(tree, catalog, flaw_in);
}

/* "NAME=value", "NAME" for an unset, or NULL. A value that has $NAME in it overrides nothing. */
static const char *shell_setting(const char *line, const char *name)
{
    if (!strstr(line, name) || strstr(line, text_format("$%s", name)) ||
        strstr(line, text_format("${%s", name)))
        return NULL;
    bool unsets = false;
    FOR_EACH (word, text_split(text_before(line, "#"), TEXT_BLANKS ";")) {
        if (text_starts(word, text_format("%s=", name)))
            return text_format("%s=%s", name, unquoted(text_after(word, "=")));
        if (unsets && text_equal(word, name))
            return name;
        unsets |= text_equal(word, "unset");
    }
    return NULL;
}

static bool is_shell_setting(const char *line, const char *name)
{
    return shell_setting(line, name) != NULL;
}

struct override environment_override(const struct tree *tree, const char *name, const char *value)
{
    struct override last = {0};
    struct text_list scripts = TEXTS("/etc/profile");
    list_extend(&scripts, tree_glob(tree, "/etc/profile.d/*.sh"));
    FOR_EACH (script, scripts)
        FOR_EACH (line, text_lines_where(tree_text(tree, script), is_shell_setting, name, VARIABLES_MAX))
            last = (struct override){script, shell_setting(line, name)};
    return text_equal(last.setting, value ? text_format("%s=%s", name, value) : name) ? (struct override){0}
                                                                                      : last;
}

const char *override_text(struct override override)
{
    return text_format("%s %s %s in login shells, which overrides %s.", override.file,
                       strchr(override.setting, '=') ? "sets" : "unsets", override.setting, ENVIRONMENT_FILE);
}
