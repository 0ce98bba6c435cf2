#include "plan/slips.h"

#include "machine/ldso/library.h"
#include "profile/variables.h"
#include "util/files.h"

#include <string.h>

bool library_names_variable(const struct machine *machine, const char *library, const char *name)
{
    /* Rust's strings end in no NUL, so one is asked for only where the name is the start of a known one. */
    size_t size = strlen(name) + text_starts(variable_meant(machine->catalog, name), name);
    return LIST_ANY(path, LIST_IF(library, library_dependencies(machine, library).found),
                    file_holds(tree_host(&machine->tree, path), name, size));
}

static bool is_named_by_any_library(const struct machine *machine, const char *name)
{
    return LIST_ANY(icd, machine->icds, library_names_variable(machine, icd->resolved, name)) ||
           library_names_variable(machine, machine->loader.path, name);
}

struct slip assignment_slip(const struct machine *machine, const char *assignment)
{
    const char *name = text_before(assignment, "="), *meant = variable_meant(machine->catalog, name);
    if (!meant) {
        const char *sentence = assignment_value_slip(machine->catalog, assignment);
        return (struct slip){sentence, sentence != NULL};
    }
    bool is_possible = catalog_knows_variable(machine->catalog, name);
    if (is_possible && is_named_by_any_library(machine, name))
        return (struct slip){0};
    /* The library that reads the similar name would hold the typed name too, if that were a real variable. */
    return (struct slip){text_format("%s is not a known variable. Did you mean '%s'?", name, meant),
                         !is_possible || is_named_by_any_library(machine, meant)};
}
