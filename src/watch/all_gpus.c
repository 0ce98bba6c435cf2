#include "watch/all_gpus.h"

#include "watch/gpu_failure.h"

static const struct gpu_verdict_doc *verdict(const struct known_gpu_doc *gpu, enum gpu_state state, bool ok,
                                             const char *rest)
{
    return MAKE(gpu_verdict_doc, .address = gpu->address, .name = gpu->name, .state = state, .ok = ok,
                .summary = text_format("%s %s.", known_gpu_label(gpu), rest));
}

static bool is_given_up(struct comparison *comparison, const struct gpu *gpu)
{
    records_read_whole_journal(&comparison->records);
    return DOC_FIND(records_expect(&comparison->records, &comparison->records.best, comparison->now).given_up,
                    address, gpu->address);
}

static const struct gpu_verdict_doc *judge_present(struct comparison *comparison, const struct gpu *gpu)
{
    const struct state_doc *now = comparison->now, *expected = comparison->expected;
    const struct known_gpu_doc *known = known_gpu_named(DOC_FIND(now->gpus, address, gpu->address), now->gpus,
                                                        comparison->records.best.state);
    bool is_lost = comparison_has_lost(comparison, gpu);
    bool has_worked = state_serves(expected, same_gpu(now->gpus, gpu->address, expected->gpus));
    const char *closed = is_lost ? comparison_why_closed(comparison, gpu) : NULL;
    if (state_serves(now, known))
        return closed ? verdict(known, STATE_FAILED, false, closed)
                      : verdict(known, STATE_PASSED, true, "passes");
    if (!has_worked && !gpu_wants_opencl(gpu))
        return verdict(known, STATE_NOT_EXPECTED, true,
                       gpu->passed_through ? "is reserved for a virtual machine" : "is not meant for OpenCL");
    if (is_given_up(comparison, gpu))
        return verdict(known, STATE_NOT_EXPECTED, true,
                       "is not expected to work: a change gave it up, or that was accepted");
    if (!is_lost && gpu_only_sleeps(comparison->test, gpu))
        return has_worked ? verdict(known, STATE_ASLEEP, true, "is asleep, and was not tested")
                          : verdict(known, STATE_FAILED, false, "is asleep, and is not known to have passed");
    const char *busy = gpu_busy_text(comparison->test, gpu);
    if (busy)
        return MAKE(gpu_verdict_doc, .address = known->address, .name = known->name, .state = STATE_BUSY,
                    .summary = busy);
    return verdict(known, STATE_FAILED, false,
                   text_format("%s: %s", is_lost ? "has stopped working" : "does not work",
                               gpu_failure_text(comparison->test, gpu)));
}

struct gpu_verdict_doc_list all_gpus_judge(struct comparison *comparison)
{
    const struct state_doc *expected = comparison->expected;
    struct gpu_verdict_doc_list verdicts =
        LIST_MAP(gpu_verdict_doc_list, gpu, state_gpus_vanished(expected, comparison->now),
                 verdict(known_gpu_named(gpu, expected->gpus, expected), STATE_VANISHED, false,
                         "has vanished from the bus"));
    FOR_EACH (gpu, comparison->test->machine->gpus)
        list_add(&verdicts, judge_present(comparison, gpu));
    return verdicts;
}
