#include "watch/excuses.h"

static void set_excuse(struct state_doc *state, const struct known_gpu_doc *gpu, bool excused,
                       struct text_list turned_off)
{
    for (size_t i = 0; gpu && i < state->gpus.count; i++) {
        struct known_gpu_doc changed = *state->gpus.items[i];
        changed.excused = excused;
        changed.turned_off = turned_off;
        if (text_equal(changed.address, gpu->address))
            state->gpus.items[i] = COPY(changed);
    }
}

void state_inherit_excuses(struct state_doc *state, const struct state_doc *earlier)
{
    FOR_EACH (gpu, state->gpus) {
        const struct known_gpu_doc *same = state_same_gpu(state, gpu, earlier);
        if (!same || !same->excused || state_serves(state, gpu))
            continue;
        struct text_list turned_off = list_copy(same->turned_off);
        FOR_EACH (driver, gpu->turned_off)
            list_add_new_text(&turned_off, driver);
        set_excuse(state, gpu, true, turned_off);
    }
}

void state_excuse(struct state_doc *state, const struct known_gpu_doc *gpu, const struct state_doc *now)
{
    const struct known_gpu_doc *same = state_same_gpu(state, gpu, now);
    if (!state_serves(state, gpu))
        set_excuse(state, gpu, true, LIST_IF(same, same->turned_off));
}

void state_expect(struct state_doc *state, const struct known_gpu_doc *gpu)
{
    set_excuse(state, gpu, false, (struct text_list){0});
}

/* An upgrade, or a rename by hand, turns a driver on without oclctl. */
bool known_gpu_is_excused(const struct known_gpu_doc *gpu, const struct machine *machine)
{
    FOR_EACH (driver, LIST_IF(gpu, gpu->turned_off))
        if (driver_is_on(machine, driver))
            return false;
    return gpu && gpu->excused;
}

bool waiver_names(const struct waiver_doc *waiver, const struct good_device_doc *device)
{
    return text_equal(device->driver, waiver->driver) ||
           (*device->icd && text_equal(device->icd, waiver->icd));
}

void state_waive(struct state_doc *state, const struct waiver_doc *waiver, const struct state_doc *remaining)
{
    FOR_EACH (device, state_devices_missing(state, remaining)) {
        if (!waiver_names(waiver, device))
            continue;
        state->devices = list_without(state->devices, device);
        state_excuse(state, DOC_FIND(state->gpus, address, device->gpu), remaining);
    }
}
