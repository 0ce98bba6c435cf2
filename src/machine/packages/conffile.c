#include "machine/packages/conffile.h"

#include "machine/ldso/library.h"
#include "machine/packages/dpkg.h"

const char *conffile_aside(const char *path)
{
    return text_format("%s%s", path, dpkg_database.new_copy_suffix);
}

struct text_list conffile_places_aside(const char *on_path)
{
    return TEXTS(conffile_aside(icd_off_path(on_path)), conffile_aside(on_path));
}

/* NULL for anything but a regular file on disk. */
static const char *md5_sum(const struct tree *tree, const char *path)
{
    const char *md5sum = process_find("md5sum", SYSTEM_PATH);
    if (!md5sum || tree_entry(tree, path).kind != FILE_REGULAR)
        return NULL;
    return text_or(text_before(process_output(TEXTS(md5sum, "--zero", "--", tree_host(tree, path))), " "),
                   NULL);
}

bool conffile_is_packaged(const struct tree *tree, const char *on_path, const char *copy)
{
    const char *sum = md5_sum(tree, copy);
    return sum && text_equal(sum, dpkg_conffile_sum(tree, on_path));
}

const char *conffile_waiting(const struct tree *tree, const char *on_path)
{
    const char *present = text_or(icd_present_path(tree, on_path), on_path);
    FOR_EACH (copy, conffile_places_aside(on_path))
        if (conffile_is_packaged(tree, on_path, copy))
            return text_equal(tree_file(tree, present).data, tree_file(tree, copy).data) ? NULL : copy;
    return NULL;
}

/* The library that an .icd file names. NULL unless it is a regular file with that name and nothing else. */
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

/* Whether the journal has the file's sum as that of an earlier package. md5sum can read only what is on disk,
 * and a plan may have renamed the file to `present`, so the file on disk must have the same bytes. */
static bool is_earlier_version(const struct machine *machine, const char *on_path, const char *present)
{
    const struct tree on_disk = {.root = machine->tree.root};
    const char *source = text_or(icd_present_path(&on_disk, on_path), on_path),
               *sum = md5_sum(&on_disk, source);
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

bool conffile_check_configured(const struct tree *tree, const char *on_path, struct error *error)
{
    FOR_EACH (name, TEXTS(on_path, icd_off_path(on_path)))
        if (tree_has_entry(tree, text_format("%s.dpkg-new", name)))
            return fail(error, ERROR_CONFLICT,
                        "dpkg has unpacked %s.dpkg-new and not yet set it up; unless it is still running, "
                        "finish with: " DPKG_FINISH_COMMAND,
                        name);
    return true;
}
