#include "watch/state.h"

#include "machine/icds/search.h"
#include "watch/excuses.h"

#include <string.h>

enum { FACTS_MAX = 10000, UIDS_MAX = 100 };

struct state_doc *state_copy(const struct state_doc *state)
{
    return state_doc_read(state_doc_write(state));
}

bool state_within_limits(const struct state_doc *state)
{
    return state->gpus.count <= PROBE_DEVICES_MAX && state->devices.count <= PROBE_DEVICES_MAX &&
           state->waivers.count <= PROBE_DEVICES_MAX &&
           state->settings.count + state->software.count <= FACTS_MAX;
}

static struct text_list drivers_turned_off(const struct machine *machine, const struct gpu *gpu)
{
    struct text_list drivers = {0};
    FOR_EACH (icd, machine->icds)
        if (icd_suits(icd, gpu) && !driver_is_on(machine, icd_driver(icd)))
            list_add_new_text(&drivers, icd_driver(icd));
    return drivers;
}

struct state_doc *state_of_machine(const struct machine *machine, const struct view *view)
{
    struct state_doc state = {
        .kind = STATE_KIND, .format = STATE_FORMAT, .settings = facts_of_settings(machine, view)};
    FOR_EACH (gpu, machine->gpus)
        list_add(&state.gpus,
                 MAKE(known_gpu_doc, .address = gpu->address, .id = gpu->model.pci_id, .name = gpu->name,
                      .kernel_driver = gpu->driver, .turned_off = drivers_turned_off(machine, gpu)));
    return state_copy(&state);
}

/* An ICD may name a library that only leads to the real driver. */
static const struct icd *icd_of(const struct test *test, const struct device *device)
{
    FOR_EACH (alone, test->alone)
        if (devices_include(alone->result->devices, device))
            return alone->icd;
    return icd_leading_to(test->machine, device->library);
}

/* Each device that may be any of several GPUs stands for one of them, so that they are at least counted. */
static const struct gpu *guess_gpu(const struct device *device, const char *driver, struct gpu_list gpus,
                                   struct good_device_doc_list placed)
{
    FOR_EACH (gpu, gpus) {
        bool is_taken = false;
        FOR_EACH (other, placed)
            is_taken |= text_equal(other->driver, driver) && text_equal(other->gpu, gpu->address);
        if (!is_taken && gpu_wants_opencl(gpu) && device_may_be(device, gpu))
            return gpu;
    }
    return NULL;
}

static void add_device(struct state_doc *state, const struct test *test, const struct device *device,
                       const struct view *view)
{
    const struct machine *machine = test->machine;
    const struct icd *icd = icd_of(test, device);
    const char *driver = icd ? icd_driver(icd) : library_driver(machine->catalog, device->library);
    const struct gpu *gpu =
        device->gpu ? device->gpu : guess_gpu(device, driver, machine->gpus, state->devices);
    /* A change is confirmed with the groups of the GPUs' nodes lent to its user. */
    bool was_lent = gpu && machine->view.group_count != view->group_count &&
                    view_blocked_nodes(view, &machine->tree, gpu).count;
    struct good_device_doc good = {.name = device->name,
                                   .type = device_type_word(device->report->facts->type),
                                   .driver = driver,
                                   .icd = icd ? icd->file : NULL,
                                   .gpu = gpu ? gpu->address : NULL,
                                   .guessed = gpu && !device->gpu,
                                   .uids = TEXTS(was_lent ? NULL : text_format("%u", view->uid))};
    list_add(&state->devices, good_device_doc_read(good_device_doc_write(&good)));
}

struct state_doc *state_of_test(const struct test *test, const struct view *view)
{
    struct state_doc *state = state_of_machine(test->machine, view);
    struct device_list tied = {0}, working = result_working(test->together);
    FOR_EACH (device, working)
        if (device->gpu && !devices_include(tied, device))
            list_add(&tied, device);
    FOR_EACH (device, tied)
        add_device(state, test, device, view);
    FOR_EACH (device, working)
        if (!device->gpu)
            add_device(state, test, device, view);
    return state;
}

static struct known_gpu_doc_list gpus_of_model(const struct state_doc *state, const char *id)
{
    struct known_gpu_doc_list gpus = {0};
    FOR_EACH (gpu, state->gpus)
        list_add_if(&gpus, text_equal(gpu->id, id), gpu);
    return gpus;
}

static struct known_gpu_doc_list at_other_addresses(struct known_gpu_doc_list gpus,
                                                    struct known_gpu_doc_list others)
{
    struct known_gpu_doc_list moved = {0};
    FOR_EACH (gpu, gpus)
        list_add_if(&moved, !DOC_FIND(others, address, gpu->address), gpu);
    return moved;
}

/* Renumbering keeps the order. So addresses count only where there are more or fewer of a model than before.
 */
const struct known_gpu_doc *state_same_gpu(const struct state_doc *state, const struct known_gpu_doc *gpu,
                                           const struct state_doc *other)
{
    if (!gpu)
        return NULL;
    struct known_gpu_doc_list ours = gpus_of_model(state, gpu->id), theirs = gpus_of_model(other, gpu->id);
    if (ours.count != theirs.count) {
        if (DOC_FIND(theirs, address, gpu->address))
            return DOC_FIND(theirs, address, gpu->address);
        struct known_gpu_doc_list moved = at_other_addresses(ours, theirs);
        theirs = at_other_addresses(theirs, ours);
        ours = moved;
    }
    for (size_t i = 0; i < ours.count && i < theirs.count; i++)
        if (text_equal(ours.items[i]->address, gpu->address))
            return theirs.items[i];
    return NULL;
}

/* From the surest match to the loosest. An upgrade may rename a device, or teach its driver to tell the GPU.
 */
enum likeness { SAME_GPU, SAME_NAME, SAME_TYPE, LIKENESSES };

static bool are_alike(const struct good_device_doc *device, const char *address,
                      const struct good_device_doc *other, enum likeness likeness)
{
    if (!text_equal(device->driver, other->driver))
        return false;
    if (*device->gpu && !device->guessed && *other->gpu && !other->guessed)
        return text_equal(address, other->gpu);
    return likeness == SAME_NAME ? text_equal(device->name, other->name)
                                 : likeness == SAME_TYPE && text_equal(device->type, other->type);
}

/* For each device of `state`, the one that it is in `other`, or NULL. None is taken twice. */
static const struct good_device_doc **pair_devices(const struct state_doc *state,
                                                   const struct state_doc *other)
{
    const struct good_device_doc **pairs =
        (const struct good_device_doc **)mem_alloc(sizeof(*pairs) * (state->devices.count + 1));
    struct good_device_doc_list left = other->devices;
    for (enum likeness likeness = 0; likeness < LIKENESSES; likeness++) {
        for (size_t i = 0; i < state->devices.count; i++) {
            const struct good_device_doc *device = state->devices.items[i];
            const struct known_gpu_doc *gpu =
                pairs[i] ? NULL : state_same_gpu(state, DOC_FIND(state->gpus, address, device->gpu), other);
            FOR_EACH (candidate, left) {
                if (pairs[i] || !are_alike(device, gpu ? gpu->address : NULL, candidate, likeness))
                    continue;
                pairs[i] = candidate;
                left = list_without(left, candidate);
            }
        }
    }
    return pairs;
}

struct good_device_doc_list state_devices_missing(const struct state_doc *state,
                                                  const struct state_doc *other)
{
    const struct good_device_doc **pairs = pair_devices(state, other);
    struct good_device_doc_list missing = {0};
    for (size_t i = 0; i < state->devices.count; i++)
        list_add_maybe(&missing, pairs[i] ? NULL : state->devices.items[i]);
    return missing;
}

void state_inherit(struct state_doc *state, const struct state_doc *earlier)
{
    const struct good_device_doc **pairs = pair_devices(state, earlier);
    for (size_t i = 0; i < state->devices.count; i++) {
        struct good_device_doc device = *state->devices.items[i];
        FOR_EACH (uid, LIST_IF(pairs[i], pairs[i]->uids))
            if (device.uids.count < UIDS_MAX)
                list_add_new_text(&device.uids, uid);
        list_sort_texts(device.uids);
        device.entry = !device.entry && pairs[i] ? pairs[i]->entry : device.entry;
        state->devices.items[i] = COPY(device);
    }
    state_inherit_excuses(state, earlier);
    /* Root's record serves several accounts. */
    struct fact_doc_list settings = {0};
    FOR_EACH (fact, earlier->settings) {
        const struct fact_doc *newer = fact_find(state->settings, FACT_GROUPS, fact->subject);
        list_add_maybe(&settings, fact_kind_of(fact) != FACT_GROUPS ? NULL : newer ? newer : fact);
    }
    FOR_EACH (fact, state->settings)
        list_add_if(&settings, !list_has(settings, fact), fact);
    state->settings = settings;
    state->accepted = earlier->accepted;
    state->waivers = earlier->waivers;
}

static bool has_worked_for_a_user(const struct state_doc *state)
{
    FOR_EACH (device, state->devices)
        FOR_EACH (uid, device->uids)
            if (!text_equal(uid, "0"))
                return true;
    return false;
}

void state_keep_users_nodes(struct state_doc *state, const struct state_doc *earlier)
{
    if (has_worked_for_a_user(state) || !has_worked_for_a_user(earlier))
        return;
    struct fact_doc_list settings = {0};
    FOR_EACH (fact, state->settings) {
        const struct fact_doc *older =
            fact_kind_of(fact) == FACT_NODE ? fact_find(earlier->settings, FACT_NODE, fact->subject) : NULL;
        list_add_maybe(&settings, older ? older : fact);
    }
    state->settings = settings;
}

void state_add_device(struct state_doc *state, const struct good_device_doc *device,
                      const struct known_gpu_doc *gpu)
{
    struct good_device_doc placed = *device;
    placed.gpu = gpu ? gpu->address : "";
    list_add(&state->devices, COPY(placed));
    state_expect(state, gpu);
}

static int by_address(const struct known_gpu_doc *a, const struct known_gpu_doc *b)
{
    return strcmp(a->address, b->address);
}

/* NULL where the address is that of another recorded GPU. */
static const struct known_gpu_doc *add_later_gpu(struct state_doc *state, const struct known_gpu_doc *gpu)
{
    struct known_gpu_doc later = *gpu;
    later.later = true;
    if (DOC_FIND(state->gpus, address, gpu->address))
        return NULL;
    list_add(&state->gpus, COPY(later));
    known_gpu_doc_list_sort(state->gpus, by_address);
    return DOC_FIND(state->gpus, address, gpu->address);
}

bool state_add_later_gpus(struct state_doc *state, const struct state_doc *now)
{
    const struct state_doc *recorded = state_copy(state);
    FOR_EACH (device, state_devices_missing(now, recorded)) {
        const struct known_gpu_doc *gpu = DOC_FIND(now->gpus, address, device->gpu),
                                   *known = state_same_gpu(now, gpu, recorded);
        known = known || !gpu ? known : add_later_gpu(state, gpu);
        if (known && !state_serves(recorded, known))
            state_add_device(state, device, known);
    }
    return state->devices.count > recorded->devices.count;
}

struct state_doc *state_for_uid(const struct state_doc *state, uid_t uid)
{
    struct state_doc part = *state;
    part.devices = (struct good_device_doc_list){0};
    FOR_EACH (device, state->devices)
        list_add_if(&part.devices, list_has_text(device->uids, text_format("%u", uid)), device);
    return COPY(part);
}

bool state_serves(const struct state_doc *state, const struct known_gpu_doc *gpu)
{
    return gpu && DOC_FIND(state->devices, gpu, gpu->address);
}

struct known_gpu_doc_list state_gpus_vanished(const struct state_doc *state, const struct state_doc *now)
{
    struct known_gpu_doc_list vanished = {0};
    FOR_EACH (gpu, state->gpus)
        list_add_if(&vanished, state_serves(state, gpu) && !state_same_gpu(state, gpu, now), gpu);
    return vanished;
}

bool state_covers(const struct state_doc *now, const struct state_doc *state)
{
    return !state_devices_missing(state, now).count && !state_gpus_vanished(state, now).count;
}

const struct known_gpu_doc *known_gpu_as_once_named(const struct known_gpu_doc *gpu, const char *name,
                                                    const struct state_doc *before,
                                                    const struct known_gpu_doc *recorded)
{
    struct known_gpu_doc named = *gpu;
    named.name = name;
    FOR_EACH (device, LIST_IF(recorded, before->devices))
        if (text_equal(device->gpu, recorded->address) && !device->guessed)
            named.name = gpu_better_name(named.name, device->name);
    return COPY(named);
}

const char *known_gpu_label(const struct known_gpu_doc *gpu)
{
    return name_at(gpu->name, gpu->address);
}

const char *good_device_label(const struct good_device_doc *device)
{
    const char *label = *device->gpu && !device->guessed ? name_at(device->name, device->gpu) : device->name;
    return text_format("%s (%s)", label, text_or(device->icd, device->driver));
}
