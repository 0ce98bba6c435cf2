/* The steps that rename, write and open up .icd files. */
#include "machine/trust.h"
#include "plan/step.h"
#include "plan/step_kinds.h"
#include "plan/textfile.h"
#include "util/files.h"

#include <string.h>
#include <sys/statvfs.h>

static const char *on_path(const struct step *step, const struct tree *tree)
{
    return icd_on_path(&step->vendors, tree, step->subject);
}

/* The path at which the step's .icd file is now, or would be made. */
static const char *present_path(const struct step *step, const struct tree *tree)
{
    return text_or(icd_present_path(tree, on_path(step, tree)), on_path(step, tree));
}

static bool is_packaged(const struct step *step, const struct tree *tree)
{
    return !text_equal(path_parent(on_path(step, tree)), VENDORS_DIRECTORY);
}

/* Making /etc's directory hides the packaged ones from a loader that only falls back on them. With a link for
 * each of their files no driver is lost, and the links can be renamed in place of the packages' files. */
static bool end_fallback(const struct vendors *vendors, struct tree *tree, struct error *error)
{
    if (!vendors->are_fallback || tree_exists(tree, VENDORS_DIRECTORY))
        return true;
    if (!textfile_put_directories(tree, VENDORS_DIRECTORY, error))
        return false;
    FOR_EACH (directory, vendors->packaged) {
        FOR_EACH (name, icd_names_in(tree, directory)) {
            const char *link = path_join(VENDORS_DIRECTORY, name), *on = path_join(directory, name),
                       *target = text_or(icd_present_path(tree, on), on);
            textfile_put_link(tree, text_equal(target, on) ? link : icd_off_path(link), target);
        }
    }
    return true;
}

/* Nothing in /etc can hide a file from a loader that reads both directories, so only a rename turns it off.
 */
static bool check_renamable(const struct step *step, const struct tree *tree, struct error *error)
{
    struct statvfs mount;
    const char *path = on_path(step, tree);
    if (!is_packaged(step, tree) || statvfs(tree_host(tree, path_parent(path)), &mount) < 0 ||
        !(mount.f_flag & ST_RDONLY))
        return true;
    return fail(error, ERROR_CONFLICT,
                "%s is on a read-only file system, and this loader has no other way to turn it off or on. "
                "Remove its package, or choose the drivers for one program with 'oclctl run'",
                path);
}

bool icd_move(struct tree *tree, const char *from, const char *to, struct error *error)
{
    struct file_state state = tree_entry(tree, from), replaced = tree_entry(tree, to);
    if (replaced.kind == FILE_OPAQUE || replaced.kind == FILE_DIRECTORY)
        return fail(error, ERROR_CONFLICT, "%s is in the way, and the journal cannot keep a copy of it", to);
    if (state.kind == FILE_LINK && *state.data != '/' && !text_equal(path_parent(from), path_parent(to))) {
        state.data = text_or(tree_resolve_parent(tree, path_join(path_parent(from), state.data)), state.data);
        state.size = strlen(state.data);
    }
    tree_put(tree, from, (struct file_state){0});
    tree_put(tree, to, state);
    return true;
}

bool edit_enable(const struct step *step, struct tree *tree, struct error *error)
{
    if (text_equal(present_path(step, tree), on_path(step, tree)))
        return true;
    return end_fallback(&step->vendors, tree, error) && check_renamable(step, tree, error) &&
           icd_move(tree, present_path(step, tree), on_path(step, tree), error);
}

/* If an upgrade has brought the file back, the newer one replaces the old copy, which stays in the journal.
 */
bool edit_disable(const struct step *step, struct tree *tree, struct error *error)
{
    if (!tree_has_entry(tree, on_path(step, tree)))
        return true;
    return end_fallback(&step->vendors, tree, error) && check_renamable(step, tree, error) &&
           icd_move(tree, on_path(step, tree), icd_off_path(on_path(step, tree)), error);
}

static bool links_to_packaged(const struct step *step, const struct tree *tree, const char *path)
{
    const char *target = text_or(tree_resolve(tree, path), path);
    return LIST_ANY(directory, step->vendors.packaged,
                    text_equal(path_parent(target), tree_resolve(tree, directory)));
}

bool edit_write(const struct step *step, struct tree *tree, struct error *error)
{
    if (!end_fallback(&step->vendors, tree, error))
        return false;
    const char *path = present_path(step, tree);
    if (is_packaged(step, tree))
        return fail(error, ERROR_CONFLICT, "%s is in a directory for packages, whose files are not rewritten",
                    path);
    if (tree_entry(tree, path).kind == FILE_LINK &&
        (!tree_exists(tree, path) || links_to_packaged(step, tree, path)))
        tree_put(tree, path, (struct file_state){0});
    return textfile_put(tree, path, text_format("%s\n", step->value), error) != NULL;
}

bool edit_directory(const struct step *step, struct tree *tree, struct error *error)
{
    return textfile_put_directories(tree, step->subject, error);
}

static void add_mode(struct tree *tree, const char *path, mode_t bits)
{
    struct file_state state = tree_file(tree, path);
    state.mode |= bits;
    if (S_ISREG(state.mode) || S_ISDIR(state.mode))
        tree_put(tree, tree_resolve(tree, path), state);
}

bool edit_readable(const struct step *step, struct tree *tree, struct error *error)
{
    const char *path = present_path(step, tree), *directory = path_parent(on_path(step, tree));
    /* A link could lead to anything that is private for a reason. */
    if (!strstr(path_name(text_or(tree_resolve(tree, path), "")), ".icd"))
        return fail(error, ERROR_CONFLICT,
                    "%s leads to something other than an .icd file, which stays private", path);
    add_mode(tree, path_parent(directory), 0055);
    add_mode(tree, directory, 0055);
    add_mode(tree, path, 0044);
    return true;
}

const char *unsafe_icd(const struct step *step, const struct machine *predicted)
{
    const struct icd *icd = icd_by_file(predicted->icds, step->subject);
    if (!icd || !icd->enabled)
        return NULL;
    /* A library that is missing today could be put there tomorrow. */
    const char *problem =
        text_starts(icd->library, "/") ? trust_path_problem(&predicted->tree, icd->library) : NULL;
    return text_or(problem, text_or(trust_library_problem(predicted, icd->found),
                                    trust_path_problem(&predicted->tree, icd->path)));
}

/* Judges by the machine as it was read before the change, since the files on disk have changed. */
static bool fell_back(const struct machine *before)
{
    return before->vendors.are_fallback && before->icds.count && list_first(before->icds)->packaged;
}

static void note_fallback_ended(const struct machine *before, struct follow_up *after)
{
    if (fell_back(before))
        list_add_new_text(&after->notes,
                          text_format("The loader now reads " VENDORS_DIRECTORY
                                      " in place of %s, whose files got links. 'oclctl doctor' names any "
                                      "that a package adds there later.",
                                      text_join(before->vendors.packaged, " and ")));
}

void follow_up_write(const struct step *step, const struct machine *before, struct follow_up *after)
{
    (void)step;
    note_fallback_ended(before, after);
}

void follow_up_enable(const struct step *step, const struct machine *before, struct follow_up *after)
{
    note_fallback_ended(before, after);
    hold_advise_release(&after->advice, &after->notes, &before->tree,
                        icd_on_path(&before->vendors, &before->tree, step->subject));
}

void follow_up_disable(const struct step *step, const struct machine *before, struct follow_up *after)
{
    const struct icd *icd = icd_by_file(before->icds, step->subject);
    note_fallback_ended(before, after);
    if (!icd || fell_back(before))
        return;
    if (icd->enabled && icd->off_paths.count)
        list_add(&after->notes,
                 text_format("%s had come back. The older copy that was off is now in the journal.",
                             step->subject));
    if (icd->packaged && !hold_on(holds_read(&before->tree), icd->on_path))
        list_add(
            &after->notes,
            text_format("%s was renamed in place, since nothing in /etc can hide it from this loader. An "
                        "upgrade of its package turns it on again; removing the package lasts.",
                        icd->on_path));
    if (!step->is_dead)
        hold_advise(&after->advice, &before->tree, icd->on_path, icd->file);
}
