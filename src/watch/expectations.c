#include "watch/expectations.h"

#include "watch/excuses.h"

/* `has_worked`: the record has a device on it. */
static bool may_have_cost(const struct kept_change *change, const struct gpu *gpu, bool has_worked)
{
    size_t before = icds_suiting(change->before->icds, gpu).count,
           after = icds_suiting(change->after->icds, gpu).count;
    if (!change->test)
        return before && !after;
    return after < before || (has_worked && (change->undoes || change->is_forced));
}

static const char *note_on(const char *opening, struct text_list gpus, const char *advice)
{
    return gpus.count ? text_format("%s: %s.%s", opening, text_join(gpus, ", "), advice) : NULL;
}

struct text_list notes_on_expectations(const struct kept_change *change, const struct state_doc *now,
                                       const struct state_doc *before, const struct state_doc *after)
{
    struct text_list given_up = {0}, missed = {0}, notes = {0};
    FOR_EACH (gpu, state_gpus_vanished(after, now))
        list_add(&missed, known_gpu_label(known_gpu_as_once_named(gpu, gpu->name, after, gpu)));
    for (size_t i = 0; i < now->gpus.count; i++) {
        const struct gpu *gpu = change->after->gpus.items[i];
        const struct known_gpu_doc *known = now->gpus.items[i], *recorded = state_same_gpu(now, known, after);
        if (!recorded || !gpu_wants_opencl(gpu) || state_serves(now, known))
            continue;
        const struct known_gpu_doc *earlier = state_same_gpu(now, known, before);
        const char *label = known_gpu_label(known_gpu_as_once_named(known, known->name, before, earlier));
        if (!known_gpu_is_excused(recorded, change->after))
            list_add_maybe(&missed, may_have_cost(change, gpu, state_serves(after, recorded)) ? label : NULL);
        else if (!known_gpu_is_excused(earlier, change->before))
            list_add_maybe(&given_up, label);
    }
    list_add_maybe(&notes, note_on("No longer expected to work by 'test --all-gpus'", given_up, ""));
    list_add_maybe(&notes,
                   note_on("Still expected to work by 'test --all-gpus'", missed,
                           " To give up every GPU that does not work, run: sudo oclctl diff --accept"));
    return notes;
}
