#include "watch/own_change.h"

#include "watch/excuses.h"
#include "watch/expectations.h"
#include "watch/software.h"
#include "watch/stored.h"
#include "watch/waivers.h"

#include <unistd.h>

enum { WAIVERS_MAX = 100 };

/* Also a GPU that has no record of working is excused when its last driver goes, until one comes back. */
static void follow_drivers(struct state_doc *state, const struct kept_change *change,
                           const struct state_doc *now, const struct state_doc *watched)
{
    for (size_t i = 0; i < now->gpus.count; i++) {
        const struct gpu *gpu = change->after->gpus.items[i];
        const struct known_gpu_doc *known = state_same_gpu(now, now->gpus.items[i], state);
        bool has_worked = state_serves(watched, state_same_gpu(now, now->gpus.items[i], watched));
        size_t before = icds_suiting(change->before->icds, gpu).count,
               after = icds_suiting(change->after->icds, gpu).count;
        if (after > before)
            state_expect(state, known);
        else if (before && !after && !change->repairs && !has_worked)
            state_excuse(state, known, now);
    }
}

static void add_waivers(struct state_doc *state, struct waiver_doc_list waivers, const struct state_doc *now)
{
    FOR_EACH (waiver, waivers)
        state_waive(state, waiver, now);
    list_extend(&state->waivers, waivers);
    if (state->waivers.count > WAIVERS_MAX)
        state->waivers = list_tail(state->waivers, state->waivers.count - WAIVERS_MAX);
}

const struct state_doc *own_change_read_ahead(const struct machine *written)
{
    struct state_doc state = {0};
    software_read(&state, written, stored_read_own().state);
    return state_copy(&state);
}

/* False if a driver's file has been replaced during the test. */
static bool take_software(struct state_doc *state, const struct machine *machine,
                          const struct state_doc *ahead, const struct state_doc *recorded)
{
    if (ahead && software_is_unchanged(machine, ahead)) {
        state->software = ahead->software;
        state->stamp = ahead->stamp;
        state->boot = ahead->boot;
    } else {
        software_read(state, machine, recorded);
    }
    software_keep_booted(state, recorded);
    return software_was_tested(state, machine);
}

static long long entry_before_waiver(const struct state_doc *recorded, const struct good_device_doc *device)
{
    long long entry = 0;
    FOR_EACH (waiver, recorded->waivers)
        entry = waiver_names(waiver, device) ? waiver->entry : entry;
    return entry;
}

/* A device that works for the first time bears the change's entry, whose undo may then give it up. */
static struct state_doc *state_after(const struct kept_change *change, const struct view *view,
                                     const struct state_doc *recorded)
{
    if (!change->test)
        return state_of_machine(change->after, view);
    struct state_doc *now = state_of_test(change->test, view);
    struct good_device_doc_list brought =
        LIST_IF(change->test_before, state_devices_missing(now, state_of_test(change->test_before, view)));
    struct good_device_doc_list unrecorded = state_devices_missing(now, recorded);
    for (size_t i = 0; i < now->devices.count; i++) {
        const struct good_device_doc *tested = now->devices.items[i];
        struct good_device_doc device = *tested;
        if (list_has(unrecorded, tested) && change->undoes)
            device.entry = entry_before_waiver(recorded, tested);
        else if (list_has(unrecorded, tested) && list_has(brought, tested))
            device.entry = change->entry;
        now->devices.items[i] = COPY(device);
    }
    return now;
}

/* `best` may be the record of the user behind sudo, which knows of losses that root's does not. */
static void update_record(const struct stored *own, const struct state_doc *best,
                          const struct kept_change *change, const struct view *view, struct state_doc *now,
                          const struct state_doc *ahead)
{
    struct error ignored = {0};
    struct state_doc *recorded = state_copy(own->state), *watched = state_copy(best);
    struct waiver_doc_list waivers = waivers_for_change(change, view, watched, now);
    add_waivers(recorded, waivers, now);
    add_waivers(watched, waivers, now);
    bool is_good = change->test && (waivers.count || test_passes(change->test));
    if (is_good && state_covers(now, recorded) &&
        take_software(now, change->test->machine, ahead, recorded)) {
        state_keep_users_nodes(now, recorded);
        struct state_doc *state = state_copy(now);
        state_inherit(state, recorded);
        follow_drivers(state, change, now, watched);
        stored_write(own, state, 0, &ignored);
    } else if (!recorded->absent) {
        state_add_later_gpus(recorded, now);
        follow_drivers(recorded, change, now, watched);
        stored_write(own, recorded, own->time, &ignored);
    }
}

struct text_list record_own_change(const struct kept_change *change, const struct view *view,
                                   const struct state_doc *ahead)
{
    struct stored own = stored_read_own();
    int lock = stored_lock(&own, true, &(struct error){0});
    if (lock < 0)
        return (struct text_list){0};
    own = stored_read_own();
    const struct state_doc *before = stored_read_best(view, own).state;
    struct state_doc *now = state_after(change, view, own.state);
    if (!own.must_stay)
        update_record(&own, before, change, view, now, ahead);
    const struct state_doc *after = stored_read_best(view, stored_read_own()).state;
    close(lock);
    return notes_on_expectations(change, now, before, after);
}
