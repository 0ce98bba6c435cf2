#include "watch/gpu_failure.h"

#include "doctor/outside_causes.h"

static bool has_a_driver(const struct test *test, const struct gpu *gpu)
{
    return LIST_ANY(alone, LIST_IF(gpu->driver, test->alone), icd_suits(alone->icd, gpu));
}

/* The ICDs that failed on the GPU, or that are made for it and failed without naming another GPU. */
static struct icd_result_list failures_on(const struct test *test, const struct gpu *gpu)
{
    struct icd_result_list failures = {0};
    FOR_EACH (alone, test->alone) {
        bool on_it = false, on_another = false;
        FOR_EACH (device, alone->result->devices) {
            on_it |= device->state.outcome != OUTCOME_PASSED && device_may_be(device, gpu);
            on_another |= device->state.outcome != OUTCOME_PASSED && !device_may_be(device, gpu);
        }
        bool ended_early = alone->result->state.outcome >= OUTCOME_CRASHED;
        if (on_it ||
            (icd_suits(alone->icd, gpu) && result_is_failure(alone->result) && (!on_another || ended_early)))
            list_add(&failures, alone);
    }
    return failures;
}

/* Whether other programs' load could explain the failure. It is stricter than the doctor: a server's GPU is
 * often nearly full, and "busy" would hide a driver that crashes or no longer compiles. */
static bool load_could_cause(const struct catalog *catalog, const struct outcome_doc *state)
{
    return state->outcome == OUTCOME_TIMED_OUT ||
           catalog_error_in(catalog, "no-room-on-device", state->error) ||
           (state->outcome != OUTCOME_CRASHED && state->step != STAGE_BUILD);
}

const char *gpu_busy_text(const struct test *test, const struct gpu *gpu)
{
    struct machine *machine = machine_copy(test->machine);
    machine->gpus = LIST_OF(gpu_list, gpu);
    struct observations seen = {.view = &machine->view, .machine = machine, .test = test, .own_test = test};
    FOR_EACH (alone, failures_on(test, gpu)) {
        struct finding *finding = finding_new(GPU_BUSY, SEVERITY_WARNING, gpu->address, "%s", "");
        if (load_could_cause(machine->catalog, &alone->result->state) &&
            explain_by_busy_gpu(&seen, (struct fault){LIST_OF(icd_list, alone->icd), alone->result}, false,
                                finding))
            return finding->message;
    }
    return NULL;
}

static struct text_list blocked_nodes(const struct test *test, const struct gpu *gpu)
{
    return view_blocked_nodes(&test->machine->view, &test->machine->tree, gpu);
}

bool gpu_only_sleeps(const struct test *test, const struct gpu *gpu)
{
    return gpu->asleep && has_a_driver(test, gpu) && !failures_on(test, gpu).count &&
           !devices_serve(test_working(test), gpu) && !blocked_nodes(test, gpu).count;
}

const char *gpu_failure_text(const struct test *test, const struct gpu *gpu)
{
    const struct icd_result *failure = list_first(failures_on(test, gpu));
    if (gpu->powered_off)
        return "it does not answer on the bus";
    if (!gpu->driver || gpu->passed_through)
        return gpu->driver ? text_format("it is bound to %s", gpu->driver)
                           : "no kernel driver is bound to it";
    if (blocked_nodes(test, gpu).count)
        return text_format("%s may not open %s", test->machine->view.user,
                           list_first(blocked_nodes(test, gpu)));
    if (devices_serve(test_working(test), gpu))
        return "it passes with its driver alone, and not with all drivers together";
    if (failure)
        return text_format("%s %s", failure->icd->file, result_summary(failure->result));
    if (devices_may_serve(test_working(test), gpu))
        return "too few of its vendor's GPUs are listed, and the driver does not tell which";
    return "no driver lists it";
}
