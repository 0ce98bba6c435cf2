/* The steps that rename, write and open up .icd files. */
#include "machine/packages.h"
#include "machine/trust.h"
#include "plan/step_kinds.h"
#include "plan/textfile.h"
#include "util/files.h"

#include <string.h>

static const char *on_path(const struct step *step)
{
    return path_join(VENDORS_DIRECTORY, step->subject);
}

static const char *off_path(const struct tree *tree, const char *file)
{
    FOR_EACH (place, icd_off_places(file))
        if (tree_has_entry(tree, place))
            return place;
    return NULL;
}

static bool move(struct tree *tree, const char *from, const char *to, struct error *error)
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
    const char *off = off_path(tree, step->subject);
    return !off || tree_has_entry(tree, on_path(step)) || move(tree, off, on_path(step), error);
}

/* If an upgrade has brought the file back, the newer one replaces the old copy, which stays in the journal.
 */
bool edit_disable(const struct step *step, struct tree *tree, struct error *error)
{
    return !tree_has_entry(tree, on_path(step)) ||
           move(tree, on_path(step), list_first(icd_off_places(step->subject)), error);
}

bool edit_write(const struct step *step, struct tree *tree, struct error *error)
{
    const char *path = tree_has_entry(tree, on_path(step))
                           ? on_path(step)
                           : text_or(off_path(tree, step->subject), on_path(step));
    if (tree_entry(tree, path).kind == FILE_LINK && !tree_exists(tree, path))
        tree_put(tree, path, (struct file_state){0});
    return textfile_put(tree, path, text_format("%s\n", step->value), error) != NULL;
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
    const char *path = tree_has_entry(tree, on_path(step))
                           ? on_path(step)
                           : text_or(off_path(tree, step->subject), on_path(step));
    /* A link could lead to anything that is private for a reason. */
    if (!strstr(path_name(text_or(tree_resolve(tree, path), "")), ".icd"))
        return fail(error, ERROR_CONFLICT,
                    "%s leads to something other than an .icd file, which stays private", path);
    add_mode(tree, path_parent(VENDORS_DIRECTORY), 0055);
    add_mode(tree, VENDORS_DIRECTORY, 0055);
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
    return text_or(problem, text_or(trust_library_problem(predicted, icd->resolved),
                                    trust_path_problem(&predicted->tree, icd->path)));
}

void follow_up_enable(const struct step *step, const struct machine *before, struct follow_up *after)
{
    packages_advise_release(&after->advice, &after->notes, &before->tree,
                            path_join(VENDORS_DIRECTORY, step->subject));
}

void follow_up_disable(const struct step *step, const struct machine *before, struct follow_up *after)
{
    const struct icd *icd = icd_by_file(before->icds, step->subject);
    if (icd && icd->enabled && icd->off_paths.count)
        list_add(&after->notes,
                 text_format("%s had come back. The older copy that was off is now in the journal.",
                             step->subject));
    packages_advise_hold(&after->advice, &before->tree, path_join(VENDORS_DIRECTORY, step->subject));
}
