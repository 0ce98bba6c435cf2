#include "doctor/observations.h"

#include "doctor/firmware.h"
#include "profile/recommend/availability.h"
#include "profile/requirement.h"
#include "profile/stack.h"
#include "util/mem.h"

struct finding *finding_for_gpu(const struct observations *seen, enum finding_id id, const struct gpu *gpu,
                                const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = text_format("%s %s", gpu_label(gpu), text_vformat(format, arguments));
    va_end(arguments);
    struct device_list working = LIST_IF(seen->own_test, test_working(seen->own_test));
    /* A GPU inside a system on a chip comes with the board, whether or not its owner wants OpenCL from it. */
    bool another_works = devices_have_gpu(working) || (gpu->model.on_platform && working.count) ||
                         findings_include(seen->earlier, GPU_BUSY);
    struct finding *finding =
        finding_new(id, another_works ? SEVERITY_WARNING : SEVERITY_ERROR, gpu->address, "%s", message);
    finding->gpu = gpu;
    list_add_maybe(&finding->explains_gpus, gpu);
    finding_add_firmware(seen->machine, finding, gpu, gpu_label(gpu));
    return finding;
}

void finding_explain_devices(const struct observations *seen, struct finding *finding,
                             struct device_list devices)
{
    FOR_EACH (device, devices) {
        const struct icd *icd = icd_leading_to(seen->machine, device->library);
        list_add_maybe(&finding->explains_gpus, device->gpu);
        list_add_maybe(&finding->explains_icds, icd);
    }
}

void finding_explain_idle_icd(const struct observations *seen, struct finding *finding, const struct icd *icd)
{
    enum outcome outcome = result_alone(seen, icd)->state.outcome;
    if (outcome == OUTCOME_NO_DEVICES || outcome == OUTCOME_FAILED)
        list_add_maybe(&finding->explains_icds, icd);
}

const struct probe_result *result_alone(const struct observations *seen, const struct icd *icd)
{
    return seen->test ? test_result_of(seen->test, icd->file)
                      : repair_try_icd(seen->doctor, seen->machine, icd);
}

bool may_be_served(const struct observations *seen, const struct gpu *gpu)
{
    return devices_may_serve(seen->working, gpu);
}

bool gpu_is_open(const struct observations *seen, const struct gpu *gpu)
{
    FOR_EACH (finding, seen->earlier)
        if (list_has(finding->explains_gpus, gpu))
            return false;
    return seen->test && gpu_wants_opencl(gpu) && !may_be_served(seen, gpu);
}

bool gpu_has_finding(const struct observations *seen, const struct gpu *gpu, enum finding_id id)
{
    FOR_EACH (finding, seen->earlier)
        if (finding->gpu == gpu && finding->id == id)
            return true;
    return false;
}

bool gpu_is_failing(const struct observations *seen, const struct gpu *gpu)
{
    FOR_EACH (finding, seen->earlier)
        if (list_has(finding->failing_gpus, gpu))
            return true;
    return false;
}

bool icd_is_explained(const struct observations *seen, const struct icd *icd)
{
    FOR_EACH (finding, seen->earlier)
        if (list_has(finding->explains_icds, icd))
            return true;
    return false;
}

bool lacks_resizable_bar(const struct condition_facts *facts, const struct icd *icd, const struct gpu *gpu)
{
    return gpu->resizable_bar == NO && list_has_text(record_values_if(facts, icd->stack, KEY_REQUIRES),
                                                     requirement_word(REQUIRES_RESIZABLE_BAR));
}

bool icd_is_ruled_out(const struct observations *seen, const struct icd *icd, const struct gpu *gpu)
{
    struct condition_facts facts =
        machine_facts(seen->machine, gpu, installed_version(seen->machine, icd->stack, icd->real));
    return !stack_accepts_driver(icd->stack, gpu->driver) ||
           stack_version_problem(seen->machine->catalog, &facts, icd->stack) ||
           lacks_resizable_bar(&facts, icd, gpu);
}

struct icd_list icds_for_gpu(const struct observations *seen, const struct gpu *gpu)
{
    struct icd_list icds = {0};
    FOR_EACH (icd, icds_enabled(seen->machine->icds))
        if (icd_is_meant_for(icd, gpu))
            list_add(&icds, icd);
    return icds;
}

enum severity severity_of_loss(struct device_list lost, struct device_list left)
{
    return !left.count || (devices_have_gpu(lost) && !devices_have_gpu(left)) ? SEVERITY_ERROR
                                                                              : SEVERITY_WARNING;
}
