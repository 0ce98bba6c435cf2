/* The effect of a hold and of its release: dpkg-divert. pacman's hold is only a file. */
#include "plan/effect.h"

#include "plan/step.h"
#include "util/mem.h"
#include "util/store.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { DIVERT_SECONDS_MAX = 120 };

static bool predict_hold(const struct step *step, struct machine *predicted)
{
    const struct hold *hold = hold_on(predicted->holds, step->subject);
    bool is_wanted = step->kind == STEP_HOLD;
    predicted->holds = list_without(predicted->holds, hold);
    if (is_wanted)
        list_add_maybe(&predicted->holds,
                       hold ? hold : MAKE(hold, step->subject, step->value, .is_ours = true));
    return is_wanted != (hold != NULL);
}

static bool is_diversion(const struct effect *effect)
{
    return text_equal(effect->step->value, HOLD_BY_DPKG);
}

static int take_dpkg_lock(const struct tree *tree, const char *path, struct error *error)
{
    struct flock lock = {.l_type = F_WRLCK};
    int fd = open(tree_host(tree, path), O_RDWR | O_CREAT | O_NONBLOCK | O_CLOEXEC, 0640);
    if (fd >= 0 && fcntl(fd, F_SETLK, &lock) == 0)
        return fd;
    if (fd >= 0 && (errno == EAGAIN || errno == EACCES) && fcntl(fd, F_GETLK, &lock) == 0)
        fail(error, ERROR_LOCKED, "%s (process %d) holds %s; try again when it has finished",
             text_or(process_status(lock.l_pid, "Name"), "a program"), lock.l_pid, path);
    else
        fail_system(error, "lock", path);
    if (fd >= 0)
        close(fd);
    return -1;
}

/* dpkg-divert takes no lock itself, since packages' scripts call it. These two are those of apt and dpkg. */
static bool lock_dpkg(struct effect *effect, struct error *error)
{
    FOR_EACH (path, LIST_IF(is_diversion(effect), TEXTS(DPKG_FOLDER "/lock-frontend", DPKG_FOLDER "/lock"))) {
        int fd = take_dpkg_lock(effect->tree, path, error);
        if (fd < 0)
            return false;
        effect->locks[effect->lock_count++] = fd;
    }
    return true;
}

/* It does nothing where that state is reached, since a recovery cannot know how far a change had come. The
 * journal renames the file, so dpkg-divert must not. */
static bool set_diversion(const struct effect *effect, bool is_wanted, struct error *error)
{
    const struct tree *tree = effect->tree;
    const char *path = effect->step->subject, *output;
    const struct hold *hold = hold_on(holds_read(tree), path);
    if (!is_diversion(effect) || (is_wanted ? hold != NULL : !hold || !hold->is_ours))
        return true;
    const char *program = process_find("dpkg-divert", SYSTEM_PATH);
    if (!program)
        return fail(error, ERROR_SYSTEM, "dpkg-divert is not installed");
    struct text_list argv =
        TEXTS(program, "--admindir", tree_host(tree, DPKG_FOLDER), tree->root ? "--instdir" : NULL,
              tree->root, "--package", DIVERSION_OWNER, "--no-rename", "--divert", icd_off_path(path),
              is_wanted ? "--add" : "--remove", "--", path);
    /* It syncs the new list, but not the rename. */
    return process_run(argv, DIVERT_SECONDS_MAX, &output, error) &&
           store_sync_parent(tree_host_entry(tree, DPKG_DIVERSIONS), error);
}

static bool apply_hold(struct effect *effect, struct error *error)
{
    return set_diversion(effect, step_kind_named(effect->step->action) == STEP_HOLD, error);
}

static bool undo_hold(const struct effect *effect, struct error *error)
{
    return set_diversion(effect, step_kind_named(effect->step->action) != STEP_HOLD, error);
}

const struct effect_kind hold_effect = {
    "with dpkg-divert --no-rename --package " DIVERSION_OWNER ", take back the entry's hold or release",
    .predict = predict_hold, .lock = lock_dpkg, .apply = apply_hold, .undo = undo_hold};
