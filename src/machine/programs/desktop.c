#include "machine/programs/desktop.h"

#include "machine/environment.h"
#include "machine/programs/unit_file.h"
#include "util/files.h"
#include "util/mem.h"

#include <string.h>

/* Longer than any real value. It bounds nested references, and a value that doubles itself on each line. */
enum { VALUE_SIZE_MAX = 4096 };

static size_t length_to_closing_brace(const char *text)
{
    size_t length = 0;
    for (int depth = 1; text[length] && (depth += (text[length] == '{') - (text[length] == '}'));)
        length++;
    return length;
}

static const char *expanded(const char *value, struct text_list variables);

/* "NAME", "NAME:-DEFAULT" or "NAME:+OTHER". */
static const char *value_of(const char *reference, struct text_list variables)
{
    const char *value = text_or(assignment_get(variables, text_before(reference, ":")), ""),
               *word = text_after(reference, ":");
    if (text_starts(word, "-") && !*value)
        return expanded(word + 1, variables);
    return text_starts(word, "+") && *value ? expanded(word + 1, variables) : value;
}

/* Fills in $NAME, ${NAME}, ${NAME:-DEFAULT} and ${NAME:+OTHER}, as environment.d(5) does. */
static const char *expanded(const char *value, struct text_list variables)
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

struct text_list desktop_variables(const struct machine *machine)
{
    struct text_list folders =
        TEXTS(path_join(machine->view.home, ".config/environment.d"), "/etc/environment.d",
              "/run/environment.d", "/usr/local/lib/environment.d", "/usr/lib/environment.d");
    struct text_list variables = view_environment(&machine->view, &machine->tree, machine->login);
    FOR_EACH (file, drop_ins_in(&machine->tree, folders))
        FOR_EACH (assignment, environment_file_parse(tree_file(&machine->tree, file).data))
            assignment_set(&variables, text_before(assignment, "="),
                           expanded(text_after(assignment, "="), variables));
    return variables;
}
