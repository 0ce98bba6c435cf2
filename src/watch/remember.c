#include "watch/remember.h"

#include "change/journal.h"
#include "machine/read.h"
#include "watch/excuses.h"
#include "watch/hindrance.h"
#include "watch/software.h"

#include <unistd.h>

static bool states_equal(const struct state_doc *a, const struct state_doc *b)
{
    return json_equal(state_doc_write(a), state_doc_write(b));
}

/* What a user has written never finds its way into root's record. */
static const struct stored *forerunner(const struct comparison *comparison)
{
    return geteuid() == 0 ? &comparison->own : &comparison->best;
}

static bool adds_nothing(const struct state_doc *state, const struct stored *own,
                         const struct machine *machine)
{
    struct state_doc ours = *state, theirs = *own->state;
    ours.software = theirs.software = (struct fact_doc_list){0};
    ours.stamp = theirs.stamp;
    ours.boot = theirs.boot;
    return states_equal(&ours, &theirs) && software_is_unchanged(machine, own->state);
}

bool record_is_current(const struct comparison *comparison, const struct machine *without_shell)
{
    struct state_doc *state = state_of_machine(without_shell, comparison->view);
    state->devices = list_copy(comparison->own.state->devices);
    state_inherit(state, comparison->own.state);
    return adds_nothing(state, &comparison->own, without_shell);
}

/* Another run, or a change, may have come between the test and the lock. */
static bool is_overtaken(const struct comparison *comparison)
{
    const struct machine *machine = comparison->test->machine;
    struct stored latest = stored_read_own();
    struct state_doc *tested = state_of_machine(machine, comparison->view);
    return latest.state->absent != comparison->own.state->absent ||
           (!latest.state->absent && !states_equal(latest.state, comparison->own.state)) ||
           tree_exists(&machine->tree, JOURNAL_PENDING) ||
           !states_equal(tested, state_of_machine(machine_reread(machine), comparison->view));
}

/* -1 if the record cannot be written, or if the test may no longer be true of the machine. */
static int lock_unless_overtaken(const struct comparison *comparison)
{
    int lock = stored_lock(&comparison->own, false, &(struct error){0});
    if (lock < 0 || !is_overtaken(comparison))
        return lock;
    close(lock);
    return -1;
}

/* The record with the GPUs that have passed for the first time. NULL if there are none. */
static struct state_doc *with_later_gpus(const struct comparison *comparison)
{
    struct state_doc *state = state_copy(forerunner(comparison)->state);
    return !state->absent && state_add_later_gpus(state, comparison->now) ? state : NULL;
}

bool record_lacks_a_gpu(const struct comparison *comparison)
{
    return with_later_gpus(comparison) != NULL;
}

static void remember_later_gpus(const struct comparison *comparison)
{
    const struct state_doc *state = with_later_gpus(comparison);
    int lock = state ? lock_unless_overtaken(comparison) : -1;
    if (lock < 0)
        return;
    stored_write(&comparison->own, state, forerunner(comparison)->time, &(struct error){0});
    close(lock);
}

static void remember_whole(const struct comparison *comparison)
{
    const struct stored *own = &comparison->own;
    struct state_doc *state = state_copy(comparison->now);
    state_keep_users_nodes(state, forerunner(comparison)->state);
    state_inherit(state, forerunner(comparison)->state);
    if (adds_nothing(state, own, comparison->test->machine)) {
        stored_touch(own);
        return;
    }
    /* First, so that a read-only disk does not cost every test a search of the packages. */
    int lock = lock_unless_overtaken(comparison);
    if (lock < 0)
        return;
    software_read(state, comparison->test->machine, own->state);
    software_keep_booted(state, own->state);
    if (software_was_tested(state, comparison->test->machine))
        stored_write(own, state, 0, &(struct error){0});
    close(lock);
}

void remember_test(struct comparison *comparison)
{
    if (!test_passes(comparison->test) || comparison->own.must_stay)
        return;
    if (state_covers(comparison->now, comparison->best.state))
        remember_whole(comparison);
    else
        remember_later_gpus(comparison);
}

/* One that this test could say nothing about stays watched. */
static bool is_given_up(const struct comparison *comparison, const struct gpu *gpu)
{
    const struct machine *machine = comparison->test->machine;
    FOR_EACH (device, comparison->lost)
        if (comparison_gpu_of(comparison, device) == gpu)
            return true;
    return gpu_wants_opencl(gpu) && !gpu_only_sleeps(comparison->test, gpu) &&
           !view_blocked_nodes(&machine->view, &machine->tree, gpu).count;
}

static bool check_none_is_busy(const struct comparison *comparison, struct error *error)
{
    const struct state_doc *now = comparison->now;
    for (size_t i = 0; i < now->gpus.count; i++) {
        const struct gpu *gpu = comparison->test->machine->gpus.items[i];
        const char *busy =
            state_serves(now, now->gpus.items[i]) ? NULL : gpu_busy_text(comparison->test, gpu);
        if (busy)
            return fail(error, ERROR_CHECK, "%s Accept when it is free, or it would be watched no more",
                        busy);
    }
    return true;
}

static struct state_doc *accepted_state(const struct comparison *comparison)
{
    const struct machine *machine = comparison->test->machine;
    const struct state_doc *earlier = forerunner(comparison)->state;
    struct state_doc *state = state_copy(comparison->now);
    FOR_EACH (device, LIST_IF(earlier == comparison->best.state, comparison->untested))
        state_add_device(state, device,
                         state_same_gpu(earlier, DOC_FIND(earlier->gpus, address, device->gpu), state));
    state_inherit(state, earlier);
    state->accepted = stored_now();
    state->waivers = (struct waiver_doc_list){0};
    for (size_t i = 0; i < state->gpus.count; i++)
        if (is_given_up(comparison, machine->gpus.items[i]))
            state_excuse(state, state->gpus.items[i], comparison->now);
    software_read(state, machine, comparison->own.state);
    return state;
}

bool remember_as_normal(struct comparison *comparison, struct error *error)
{
    const struct stored *own = &comparison->own;
    if (own->must_stay)
        return fail(error, ERROR_CONFLICT, "%s is left as it is. To start afresh, remove it", own->path);
    int lock = check_none_is_busy(comparison, error) ? stored_lock(own, true, error) : -1;
    if (lock < 0)
        return false;
    bool written = stored_write(own, accepted_state(comparison), 0, error);
    close(lock);
    return written;
}
