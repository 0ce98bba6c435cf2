#include "probe/stage.h"

#include "machine/library.h"
#include "util/files.h"

#include <string.h>
#include <unistd.h>

/* What a loader would be told to open for this ICD. */
static const char *stage_library(const struct machine *machine, const struct icd *icd)
{
    /* Through a link, the library's $ORIGIN would be the scratch directory. */
    FOR_EACH (const struct library_move, move, machine->moves)
        if (text_equal(move->name, icd->library))
            return move->to;
    return icd->library;
}

/* Loaders go in readdir order, and some drivers clash in one order only. */
static struct list in_load_order(struct list icds)
{
    struct list ordered = {0};
    if (icds.count > 1)
        FOR_EACH (const char, name, directory_names(VENDORS_DIRECTORY))
            list_add(&ordered, icd_by_file(icds, name));
    FOR_EACH (const struct icd, icd, icds)
        if (!list_has(ordered, icd))
            list_add(&ordered, icd);
    return ordered;
}

struct stage stage_describe(const struct machine *machine, const struct view *view, const struct list *icds)
{
    struct stage stage = {.private_vendors = icds != NULL, .environment = view_environment(view, machine)};
    FOR_EACH (const struct library_move, move, machine->moves)
        if (move->to)
            list_add(&stage.links, move);
    if (icds)
        FOR_EACH (const struct icd, icd, in_load_order(*icds))
            list_add(&stage.entries, stage_library(machine, icd));
    return stage;
}

/* The files are made first and filled afterwards, since only then is their readdir order known. */
static bool fill_vendors(const char *directory, struct list entries, struct error *error)
{
    for (size_t i = 0; i < entries.count; i++)
        if (!file_put(text_format("%s/%zu.icd", directory, i), "", 0, 0644))
            return fail_system(error, "write in", directory);
    struct list names = directory_names(directory);
    for (size_t i = 0; i < entries.count && i < names.count; i++) {
        const char *line = text_format("%s\n", (const char *)entries.items[i]);
        FILE *file = fopen(path_join(directory, names.items[i]), "we");
        bool written = file && fputs(line, file) >= 0;
        if (!file || fclose(file) != 0 || !written)
            return fail_system(error, "write in", directory);
    }
    return true;
}

static bool build_vendors(struct list entries, struct scratch *scratch, struct list *environment,
                          struct error *error)
{
    const char *directory = scratch_directory(scratch, error);
    if (!directory || !fill_vendors(directory, entries, error))
        return false;
    assignment_set(environment, "OCL_ICD_VENDORS", loader_vendors_value(directory));
    assignment_set(environment, "OPENCL_VENDOR_PATH", directory);
    assignment_set(environment, "OCL_ICD_FILENAMES", NULL);
    return true;
}

/* The directory itself in LD_LIBRARY_PATH would shadow the system's libraries, and match by file name. */
static bool build_links(struct list links, struct scratch *scratch, struct list *environment,
                        struct error *error)
{
    const char *directory = scratch_directory(scratch, error),
               *earlier = assignment_get(*environment, "LD_LIBRARY_PATH");
    if (!directory)
        return false;
    FOR_EACH (const struct library_move, move, links)
        if (!strchr(move->name, '/') && symlink(move->to, path_join(directory, move->name)) < 0)
            return fail_system(error, "write in", directory);
    assignment_set(environment, "LD_LIBRARY_PATH",
                   earlier && *earlier ? text_format("%s:%s", earlier, directory) : directory);
    return true;
}

struct list stage_build(const struct stage *stage, struct scratch *scratch, struct error *error)
{
    struct list environment = stage->environment;
    bool built = (!stage->private_vendors || build_vendors(stage->entries, scratch, &environment, error)) &&
                 (!stage->links.count || build_links(stage->links, scratch, &environment, error));
    return built ? environment : (struct list){0};
}
