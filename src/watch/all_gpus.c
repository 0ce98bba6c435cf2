#include "watch/all_gpus.h"

#include "watch/excuses.h"
#include "watch/hindrance.h"

static const struct gpu_verdict_doc *verdict(const struct known_gpu_doc *gpu, enum gpu_state state, bool ok,
                                             const char *rest)
{
    return MAKE(gpu_verdict_doc, .address = gpu->address, .name = gpu->name, .state = state, .ok = ok,
                .summary = text_format("%s %s.", known_gpu_label(gpu), rest));
}

/* NULL for a GPU that should work. */
static const char *why_not_expected(const struct machine *machine, const struct gpu *gpu,
                                    const struct known_gpu_doc *recorded)
{
    if (!gpu_wants_opencl(gpu))
        return gpu->passed_through ? "is reserved for a virtual machine" : "is not meant for OpenCL";
    return known_gpu_is_excused(recorded, machine)
               ? "is not expected to work: its driver was turned off, or that was accepted"
               : NULL;
}

static const struct gpu_verdict_doc *judge_present(const struct comparison *comparison, const struct gpu *gpu,
                                                   const struct known_gpu_doc *known)
{
    const struct state_doc *before = comparison->best.state;
    const struct known_gpu_doc *recorded = state_same_gpu(comparison->now, known, before);
    known = known_gpu_as_once_named(known, gpu->name, before, recorded);
    if (state_serves(comparison->now, known))
        return verdict(known, STATE_PASSED, true, "passes");
    const char *excuse =
        state_serves(before, recorded) ? NULL : why_not_expected(comparison->test->machine, gpu, recorded);
    if (excuse)
        return verdict(known, STATE_NOT_EXPECTED, true, excuse);
    bool is_lost = recorded && DOC_FIND(comparison->lost, gpu, recorded->address);
    if (!is_lost && gpu_only_sleeps(comparison->test, gpu))
        return verdict(known, STATE_ASLEEP, true, "is asleep, and was not tested");
    const char *busy = gpu_busy_text(comparison->test, gpu);
    if (busy)
        return MAKE(gpu_verdict_doc, .address = known->address, .name = known->name, .state = STATE_BUSY,
                    .summary = busy);
    return verdict(known, STATE_FAILED, false,
                   text_format("%s: %s", is_lost ? "has stopped working" : "does not work",
                               gpu_hindrance(comparison->test, gpu)));
}

struct gpu_verdict_doc_list all_gpus_judge(const struct comparison *comparison)
{
    const struct state_doc *before = comparison->best.state, *now = comparison->now;
    struct gpu_verdict_doc_list verdicts = {0};
    FOR_EACH (gpu, state_gpus_vanished(before, now))
        list_add(&verdicts, verdict(known_gpu_as_once_named(gpu, gpu->name, before, gpu), STATE_VANISHED,
                                    false, "has vanished from the bus"));
    for (size_t i = 0; i < now->gpus.count; i++)
        list_add(&verdicts,
                 judge_present(comparison, comparison->test->machine->gpus.items[i], now->gpus.items[i]));
    return verdicts;
}
