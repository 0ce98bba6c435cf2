#include "machine/programs/desktop.h"

#include "machine/environment.h"
#include "util/files.h"
#include "util/mem.h"

#include <string.h>

/* Longer than any real value. It bounds both the nesting and a value that doubles on each line. */
enum { VALUE_SIZE_MAX = 4096 };

static size_t length_to_closing_brace(const char *text)
{
    size_t length = 0;
    for (int depth = 1; text[length] && (depth += (text[length] == '{') - (text[length] == '}'));)
        length++;
    return length;
}

/* "NAME", "NAME:-DEFAULT" or "NAME:+OTHER". */
static const char *value_of(const char *reference, struct text_list variables)
{
    const char *value = text_or(assignment_get(variables, text_before(reference, ":")), ""),
               *word = text_after(reference, ":");
    if (text_starts(word, "-") && !*value)
        return desktop_expand(word + 1, variables);
    return text_starts(word, "+") && *value ? desktop_expand(word + 1, variables) : value;
}

const char *desktop_expand(const char *value, struct text_list variables)
{
    struct text_list pieces = {0};
    for (const char *dollar; strlen(value) <= VALUE_SIZE_MAX && (dollar = strchr(value, '$'));) {
        bool has_braces = dollar[1] == '{';
        const char *reference = dollar + 1 + has_braces;
        size_t length =
            has_braces ? length_to_closing_brace(reference) : strspn(reference, TEXT_NAME_CHARACTERS);
        list_add(&pieces, mem_copy(value, (size_t)(dollar - value)));
        list_add_maybe(&pieces, length ? value_of(mem_copy(reference, length), variables) : "$");
        value = reference + length + (has_braces && reference[length]);
    }
    list_add_maybe(&pieces, value);
    return text_format("%.*s", VALUE_SIZE_MAX, text_join(pieces, ""));
}

static int by_file_name(const char *a, const char *b)
{
    return strcmp(path_name(a), path_name(b));
}

/* environment.d(5): a file hides those of the same name in later folders, and all are read by name. */
static struct text_list files_in_order(const struct machine *machine)
{
    struct text_list files = {0}, names = {0};
    FOR_EACH (parent,
              TEXTS(path_join(machine->view.home, ".config"), "/etc", "/run", "/usr/local/lib", "/usr/lib")) {
        const char *folder = path_join(parent, "environment.d");
        FOR_EACH (name, tree_names(&machine->tree, folder)) {
            if (text_ends(name, ".conf") && *name != '.' && !list_has_text(names, name))
                list_add(&files, path_join(folder, name));
            list_add(&names, name);
        }
    }
    text_list_sort(files, by_file_name);
    return files;
}

struct text_list desktop_variables(const struct machine *machine)
{
    struct text_list variables = view_environment(&machine->view, &machine->tree, machine->login);
    FOR_EACH (file, files_in_order(machine))
        FOR_EACH (assignment, environment_file_read(&machine->tree, file))
            assignment_set(&variables, text_before(assignment, "="),
                           desktop_expand(text_after(assignment, "="), variables));
    return variables;
}
