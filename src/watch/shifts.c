#include "watch/shifts.h"

#include <string.h>

/* The drivers and the GPUs' addresses, as facts name them. */
struct parties {
    struct text_list lost, working_drivers;
};

static struct parties parties_of(const struct state_doc *before, const struct state_doc *after,
                                 struct good_device_doc_list lost)
{
    struct parties parties = {0};
    FOR_EACH (device, lost) {
        const struct known_gpu_doc *gpu =
            state_same_gpu(before, DOC_FIND(before->gpus, address, device->gpu), after);
        list_extend(&parties.lost, TEXTS(device->driver, device->gpu, gpu ? gpu->address : NULL));
    }
    FOR_EACH (device, after->devices)
        list_add_maybe(&parties.working_drivers,
                       list_has_text(parties.lost, device->driver) ? NULL : device->driver);
    return parties;
}

static bool have_common(struct text_list a, struct text_list b)
{
    FOR_EACH (text, a)
        if (list_has_text(b, text))
            return true;
    return false;
}

static enum distance distance_of(const struct shift *shift, const struct parties *parties)
{
    struct text_list about = list_copy(LIST_IF(shift->before, shift->before->about));
    list_extend(&about, LIST_IF(shift->after, shift->after->about));
    if (!have_common(about, parties->lost))
        return about.count && parties->lost.count ? CONCERNS_OTHERS : MAY_CONCERN_ANY;
    /* A library that still serves another driver, such as libc, is hardly the cause. */
    return have_common(about, parties->working_drivers) ? MAY_CONCERN_ANY : CONCERNS_THE_LOST;
}

static void add_shift(struct shift_list *shifts, const struct fact_doc *before, const struct fact_doc *after,
                      const struct parties *parties)
{
    const struct fact_doc *either = before ? before : after;
    if (!either)
        return;
    struct shift shift = {fact_kind_of(either), either->subject, before, after, 0};
    if (before && after ? text_equal(before->value, after->value) &&
                              text_equal(text_or(before->stamp, ""), text_or(after->stamp, ""))
                        : !fact_rules[shift.kind].absent)
        return;
    shift.distance = distance_of(&shift, parties);
    list_add(shifts, COPY(shift));
}

static void add_facts(struct shift_list *shifts, struct fact_doc_list before, struct fact_doc_list after,
                      const struct parties *parties)
{
    FOR_EACH (fact, before)
        if (fact_kind_of(fact) < FACT_KINDS)
            add_shift(shifts, fact, fact_find(after, fact_kind_of(fact), fact->subject), parties);
    FOR_EACH (fact, after)
        if (fact_kind_of(fact) < FACT_KINDS && !fact_find(before, fact_kind_of(fact), fact->subject))
            add_shift(shifts, NULL, fact, parties);
}

/* `subject` is the name that it has in the earlier state. */
static const struct fact_doc *place_of(const struct known_gpu_doc *gpu, const char *subject, bool with_name)
{
    return gpu ? fact_new(FACT_GPU, subject,
                          text_trim(text_format("%s at %s", with_name ? gpu->name : "", gpu->address)),
                          TEXTS(gpu->address))
               : NULL;
}

static const struct fact_doc *binding_of(const struct known_gpu_doc *gpu, const char *label)
{
    return fact_new(FACT_KERNEL_DRIVER, label, gpu->kernel_driver, TEXTS(gpu->address));
}

static void add_gpus(struct shift_list *shifts, const struct state_doc *before, const struct state_doc *after,
                     const struct parties *parties)
{
    FOR_EACH (gpu, before->gpus) {
        const struct known_gpu_doc *same = state_same_gpu(before, gpu, after);
        if (same && gpu->later)
            add_shift(shifts, NULL, place_of(same, gpu->name, false), parties);
        /* Another address is no cause by itself. */
        add_shift(shifts, place_of(gpu, gpu->name, false),
                  place_of(same, gpu->name, same && !text_equal(same->id, gpu->id)),
                  same ? &(struct parties){0} : parties);
        if (same)
            add_shift(shifts, binding_of(gpu, known_gpu_label(same)), binding_of(same, known_gpu_label(same)),
                      parties);
    }
    FOR_EACH (gpu, after->gpus)
        if (!state_same_gpu(after, gpu, before))
            add_shift(shifts, NULL, place_of(gpu, gpu->name, false), parties);
    FOR_EACH (device, state_devices_missing(after, before))
        add_shift(shifts, NULL, fact_new(FACT_DEVICE, good_device_label(device), "working", TEXTS("")),
                  parties);
}

/* A package's new version says all that there is to say of its files, unless one is gone. */
static bool is_told_by_package(const struct shift *shift, struct shift_list shifts)
{
    if (!shift->before || !shift->after || !text_or(shift->after->path, NULL) || shift->kind == FACT_DRIVER)
        return false;
    FOR_EACH (other, shifts)
        if (other->kind == FACT_PACKAGE && text_equal(other->subject, shift->after->package))
            return true;
    return false;
}

/* A package that was removed has taken its .icd file along. */
static int rank_of(const struct shift *shift)
{
    bool was_removed =
        shift->kind == FACT_PACKAGE && shift->after && text_equal(shift->after->value, NOT_INSTALLED);
    return was_removed ? FACT_ICD - 1 : (int)shift->kind;
}

static int likeliest_first(const struct shift *a, const struct shift *b)
{
    return a->distance != b->distance ? (int)a->distance - (int)b->distance
           : rank_of(a) != rank_of(b) ? rank_of(a) - rank_of(b)
                                      : strcmp(a->subject, b->subject);
}

struct shift_list shifts_between(const struct state_doc *before, const struct state_doc *after,
                                 struct good_device_doc_list lost)
{
    struct parties parties = parties_of(before, after, lost);
    struct shift_list all = {0}, shifts = {0};
    add_gpus(&all, before, after, &parties);
    add_facts(&all, before->settings, after->settings, &parties);
    add_facts(&all, before->software, after->software, &parties);
    FOR_EACH (shift, all)
        list_add_if(&shifts, !is_told_by_package(shift, all), shift);
    shift_list_sort(shifts, likeliest_first);
    return shifts;
}

bool shifts_concern(const struct state_doc *before, const struct state_doc *after,
                    const struct good_device_doc *device)
{
    const struct shift *likeliest =
        list_first(shifts_between(before, after, LIST_OF(good_device_doc_list, device)));
    return likeliest && likeliest->distance == CONCERNS_THE_LOST;
}

struct difference_doc *shift_describe(const struct shift *shift)
{
    const struct fact_rule *rule = &fact_rules[shift->kind];
    const char *before = shift->before ? shift->before->value : rule->absent;
    const char *after = shift->after ? shift->after->value : rule->absent;
    return MAKE(difference_doc, .kind = rule->name,
                .what = text_trim(text_format("%s %s", rule->title, shift->subject)), .before = before,
                .after = text_equal(before, after) ? "written anew, or with another mode" : after);
}
