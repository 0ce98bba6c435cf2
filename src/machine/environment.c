#include "machine/environment.h"

#include "util/mem.h"
#include "util/text.h"

#include <string.h>

#define NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

const char *environment_unquote(const char *value)
{
    size_t length = strlen(value);
    if (*value != '"' && *value != '\'')
        return value;
    bool closed = length > 1 && strchr("\"'", value[length - 1]);
    return mem_copy(value + 1, length - 1 - closed);
}

/* "NAME=value", or NULL for a line that sets nothing. A stray CR stays in the value, as it does at login. */
static const char *environment_parse_line(const char *line)
{
    line += strspn(line, " \t");
    if (text_starts(line, "export "))
        line += strlen("export ");
    line = text_before(line, "#\n");
    const char *name = text_before(line, "="), *value = text_after(line, "=");
    return value && text_made_of(name, NAME_CHARACTERS)
               ? text_format("%s=%s", name, environment_unquote(value))
               : NULL;
}

/* A final backslash continues a line, past any blank lines and comments. */
static struct list joined_lines(const char *text)
{
    struct list lines = {0}, pieces = {0};
    FOR_EACH (const char, line, text_lines(text)) {
        char first = line[strspn(line, " \t\n")];
        if (!first || first == '#')
            continue;
        bool continued = text_ends(text_trim(line), "\\") && !strpbrk(line, "#\r");
        list_add(&pieces, continued ? mem_copy(line, (size_t)(strrchr(line, '\\') - line)) : line);
        if (!continued) {
            list_add(&lines, text_join(pieces, ""));
            pieces = (struct list){0};
        }
    }
    return lines;
}

struct list environment_read(const struct tree *tree)
{
    struct list assignments = {0};
    struct file_state file = tree_file(tree, ENVIRONMENT_FILE);
    FOR_EACH (const char, line, joined_lines(text_or(file.data, "")))
        list_add(&assignments, environment_parse_line(line));
    return assignments;
}

static const char *flaw_of(const char *line, const char *assignment)
{
    if (text_starts(line, TEXT_BOM))
        return "follows a byte order mark (BOM), so logins do not get it";
    if (strchr(assignment, '\r'))
        return "has a Windows line end (CRLF), which logins get as part of its value";
    return text_equal(assignment, text_trim(assignment))
               ? NULL
               : "ends in a blank, which logins get as part of its value";
}

struct list environment_flaws(const struct tree *tree, const struct catalog *catalog)
{
    struct list flaws = {0};
    FOR_EACH (const char, line, joined_lines(text_or(tree_file(tree, ENVIRONMENT_FILE).data, ""))) {
        const char *meant =
            environment_parse_line(text_starts(line, TEXT_BOM) ? line + strlen(TEXT_BOM) : line);
        const char *flaw = meant ? flaw_of(line, meant) : NULL;
        if (flaw && catalog_knows_variable(catalog, text_before(meant, "=")))
            list_add(&flaws, text_format("%s in %s %s.", text_before(meant, "="), ENVIRONMENT_FILE, flaw));
    }
    return flaws;
}
