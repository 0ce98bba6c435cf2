#include "watch/waivers.h"

#include "watch/excuses.h"
#include "watch/shifts.h"
#include "watch/software.h"
#include "watch/stored.h"

struct inquiry {
    const struct kept_change *change;
    const struct view *view;
    const struct state_doc *recorded, *now;
    struct good_device_doc_list missing; /* of the record */
    const struct state_doc *before;      /* read when it is first needed */
};

static const struct state_doc *state_before(struct inquiry *inquiry)
{
    const struct kept_change *change = inquiry->change;
    if (!inquiry->before && change->test_before) {
        inquiry->before = state_of_test(change->test_before, inquiry->view);
    } else if (!inquiry->before) {
        struct state_doc *before = state_of_machine(change->before, inquiry->view);
        software_read(before, change->before, inquiry->recorded);
        inquiry->before = state_copy(before);
    }
    return inquiry->before;
}

/* The ways out of trouble do not load the drivers that they escape from, so there the record has to tell. */
static bool worked_before(struct inquiry *inquiry, const struct good_device_doc *device)
{
    const struct state_doc *before = state_before(inquiry);
    return inquiry->change->test_before ? !list_has(state_devices_missing(inquiry->recorded, before), device)
                                        : !shifts_concern(inquiry->recorded, before, device);
}

/* A repair turns off a driver that is broken. That is no wish to do without its GPU. */
static bool may_have_been_lost(struct inquiry *inquiry, const struct good_device_doc *device)
{
    return inquiry->change->repairs || !worked_before(inquiry, device);
}

static bool leaves_gpu_bare(const struct inquiry *inquiry, const struct good_device_doc *device)
{
    const struct known_gpu_doc *gpu = DOC_FIND(inquiry->recorded->gpus, address, device->gpu);
    return gpu && !state_serves(inquiry->now, state_same_gpu(inquiry->recorded, gpu, inquiry->now));
}

/* NULL if it would hide a loss. */
static const struct waiver_doc *waiver_for(struct inquiry *inquiry, const char *icd, const char *driver)
{
    struct waiver_doc waiver = {.icd = icd, .driver = driver, .time = stored_now()};
    FOR_EACH (device, inquiry->missing) {
        if (!waiver_names(&waiver, device))
            continue;
        if (leaves_gpu_bare(inquiry, device) && may_have_been_lost(inquiry, device))
            return NULL;
        waiver.entry = device->entry;
    }
    return COPY(waiver);
}

/* Where its driver is still on: a change was forced, or the one that made it work was undone. */
static bool was_cost_by_change(struct inquiry *inquiry, const struct good_device_doc *device)
{
    const struct kept_change *change = inquiry->change;
    if (!change->test || !driver_is_on(change->after, device->driver))
        return false;
    return change->undoes ? device->entry == change->undoes
                          : change->is_forced && change->test_before && worked_before(inquiry, device);
}

struct waiver_doc_list waivers_for_change(const struct kept_change *change, const struct view *view,
                                          const struct state_doc *recorded, const struct state_doc *now)
{
    struct inquiry inquiry = {change, view, recorded, now, .missing = state_devices_missing(recorded, now)};
    struct waiver_doc_list waivers = {0};
    /* With no record, a repair cannot tell what other users' records would lose. */
    FOR_EACH (icd, LIST_IF(!change->repairs || !recorded->absent, icds_enabled(change->before->icds)))
        if (!icd_by_file(icds_enabled(change->after->icds), icd->file))
            list_add_maybe(&waivers,
                           waiver_for(&inquiry, icd->file,
                                      driver_is_on(change->after, icd_driver(icd)) ? "" : icd_driver(icd)));
    FOR_EACH (device, inquiry.missing)
        if (was_cost_by_change(&inquiry, device) && !DOC_FIND(waivers, driver, device->driver))
            list_add_maybe(&waivers, waiver_for(&inquiry, "", device->driver));
    return waivers;
}
