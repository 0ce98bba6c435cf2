#include "machine/icds/conffile.h"

#include "machine/ldso/library.h"
#include "util/mem.h"

const char *conffile_aside(const char *path)
{
    return text_format("%s.dpkg-dist", path);
}

struct text_list conffile_places_aside(const char *on_path)
{
    return TEXTS(conffile_aside(icd_off_path(on_path)), conffile_aside(on_path));
}

const char *conffile_waiting(const struct tree *tree, const char *on_path)
{
    const char *copy = conffile_packaged_copy(tree, on_path, conffile_places_aside(on_path));
    if (!copy)
        return NULL;
    const char *present = text_or(icd_present_path(tree, on_path), on_path);
    return text_equal(tree_file(tree, present).data, tree_file(tree, copy).data) ? NULL : copy;
}

/* NULL unless it is a plain file with a library's name and nothing else. */
static const char *sole_library(const struct tree *tree, const char *path)
{
    struct file_state state = tree_entry(tree, path);
    if (state.kind != FILE_REGULAR)
        return NULL;
    struct icd_content content = icd_parse(state.data, state.size);
    return content.flaw ? NULL : content.library;
}

bool conffile_has_library(const struct machine *machine, const char *path)
{
    const char *library = sole_library(&machine->tree, path);
    return library && (library_find(machine, library) || library_find_32_bit(machine, library));
}

/* A plan may have renamed the file already, so the sum is that of the file on disk with the same bytes. */
static bool is_earlier_version(const struct machine *machine, const char *on_path, const char *present)
{
    const struct tree on_disk = {.root = machine->tree.root};
    const char *source = text_or(icd_present_path(&on_disk, on_path), on_path),
               *sum = conffile_sum(&on_disk, source);
    struct file_state planned = tree_entry(&machine->tree, present), there = tree_entry(&on_disk, source);
    return sum && file_state_equal(&planned, &there) &&
           list_has_text(machine->earlier_sums, text_format("%s=%s", on_path, sum));
}

const char *conffile_successor(const struct machine *machine, const char *on_path)
{
    const struct tree *tree = &machine->tree;
    const char *copy = conffile_waiting(tree, on_path), *present = icd_present_path(tree, on_path);
    if (!copy || !present || is_earlier_version(machine, on_path, present))
        return copy;
    bool is_dead = sole_library(tree, present) && !conffile_has_library(machine, present);
    return is_dead && conffile_has_library(machine, copy) ? copy : NULL;
}
