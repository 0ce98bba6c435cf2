/* What a probe child sends, which a driver can scribble on: only a clean, explicit end passes. */
#include "fuzz.h"

#include "probe/result.h"

static void check_ending(const char *data, int exit_code, bool timed_out)
{
    struct gpu gpu = {"0000:03:00.0", "Radeon", .model = model_identify(fuzz_catalog(), 0x1002, 0x67df)};
    struct probe_result result = {0};
    FOR_EACH (line, text_lines(data))
        result_take_message(&result, line, strlen(line));
    result_conclude(&result, exit_code, timed_out);
    result_tie_devices(&result, LIST_OF(gpu_list, &gpu), fuzz_catalog());
    size_t working = result_working(&result).count;
    if (exit_code || timed_out || !result.finished)
        HOLDS(result_is_failure(&result) && !working);
    if (result.state.outcome == OUTCOME_PASSED)
        HOLDS(working && working == result.devices.count);
    else
        HOLDS(result.state.step);
    fuzz_check_json(result_doc_write(result_describe(&result)));
}

void fuzz_one(const char *data, size_t size)
{
    (void)size;
    check_ending(data, 0, false);
    check_ending(data, 139, false);
    check_ending(data, 0, true);
}
