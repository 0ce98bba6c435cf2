#include "watch/own_change.h"

#include "watch/comparison.h"
#include "watch/software.h"
#include "watch/stored.h"
#include "watch/waivers.h"

#include <unistd.h>

enum { WAIVERS_MAX = 100 };

static struct text_list drivers_for(const struct machine *machine, const struct gpu *gpu)
{
    struct text_list drivers = {0};
    FOR_EACH (icd, icds_enabled(machine->icds))
        if (icd_suits(icd, gpu))
            list_add(&drivers, icd_driver(icd));
    return drivers;
}

/* Also a GPU that has no record of working is excused when its last driver goes, until one comes back. */
static void follow_drivers(struct state_doc *state, const struct kept_change *change,
                           const struct state_doc *now)
{
    for (size_t i = 0; i < now->gpus.count; i++) {
        const struct gpu *gpu = change->after->gpus.items[i];
        const struct known_gpu_doc *known = state_same_gpu(now, now->gpus.items[i], state);
        struct text_list before = drivers_for(change->before, gpu), after = drivers_for(change->after, gpu);
        if (after.count > before.count)
            state_expect(state, known);
        else if (before.count && !after.count && !change->repairs)
            state_excuse(state, known, before);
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
        device.entry = list_has(brought, tested) && list_has(unrecorded, tested) ? change->entry : 0;
        now->devices.items[i] = COPY(device);
    }
    return now;
}

/* So that a monitor neither falls silent nor keeps failing for a reason that nobody was told. */
static struct text_list notes_on(const struct waiving *waiving)
{
    struct text_list notes = {0};
    if (waiving->given_up.count)
        list_add(&notes, text_format("No longer expected to work: %s.",
                                     text_join(device_labels(waiving->given_up), ", ")));
    if (waiving->still_watched.count)
        list_add(&notes, text_format("Still expected to work: %s, which may have failed before this change. "
                                     "To give it up, run: sudo oclctl diff --accept",
                                     text_join(device_labels(waiving->still_watched), ", ")));
    return notes;
}

static struct text_list update_record(const struct stored *own, const struct kept_change *change,
                                      const struct view *view, const struct state_doc *ahead)
{
    struct error ignored = {0};
    struct state_doc *recorded = state_copy(own->state), *now = state_after(change, view, recorded);
    struct waiving waiving = waivers_for_change(change, view, recorded, now);
    add_waivers(recorded, waiving.waivers, now);
    bool is_good = change->test && (waiving.waivers.count || test_passes(change->test)), written = false;
    if (is_good && !state_devices_missing(recorded, now).count && !state_gpus_vanished(recorded, now).count &&
        take_software(now, change->test->machine, ahead, recorded)) {
        state_keep_users_nodes(now, recorded);
        state_inherit(now, recorded);
        follow_drivers(now, change, now);
        written = stored_write(own, now, 0, &ignored);
    } else if (!recorded->absent) {
        state_add_later_gpus(recorded, now);
        follow_drivers(recorded, change, now);
        written = stored_write(own, recorded, own->time, &ignored);
    }
    return LIST_IF(written, notes_on(&waiving));
}

struct text_list record_own_change(const struct kept_change *change, const struct view *view,
                                   const struct state_doc *ahead)
{
    struct stored own = stored_read_own();
    int lock = stored_lock(&own, true, &(struct error){0});
    if (lock < 0)
        return (struct text_list){0};
    own = stored_read_own();
    struct text_list notes = LIST_IF(!own.must_stay, update_record(&own, change, view, ahead));
    close(lock);
    return notes;
}
