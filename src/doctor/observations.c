#include "doctor/observations.h"

#include "plan/objections.h"
#include "profile/availability.h"
#include "profile/stack.h"
#include "util/escape.h"
#include "util/mem.h"

static struct finding *add_finding(struct observations *seen, struct finding finding)
{
    list_add(&seen->findings, COPY(finding));
    return list_last(seen->findings);
}

struct finding *exam_report(struct observations *seen, enum finding_id id, enum severity severity,
                            const char *subject, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = text_vformat(format, arguments);
    va_end(arguments);
    return add_finding(seen, (struct finding){id, severity, subject, .message = message});
}

struct finding *finding_for_gpu(struct observations *seen, enum finding_id id, const struct gpu *gpu,
                                const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = text_format("%s %s", gpu_label(gpu), text_vformat(format, arguments));
    va_end(arguments);
    bool another_works = (seen->own_test && devices_have_gpu(test_working(seen->own_test))) ||
                         findings_include(seen->findings, GPU_BUSY);
    list_add(&seen->explained, gpu);
    return add_finding(seen, (struct finding){id, another_works ? SEVERITY_WARNING : SEVERITY_ERROR,
                                              gpu->address, message, .gpu = gpu});
}

static const char *objection_to(const struct observations *seen, const struct plan *plan)
{
    struct prober *prober = seen->doctor->prober;
    struct error error;
    const struct machine *predicted = predict(seen->machine, plan->steps, NULL, &error);
    if (!predicted)
        return error.message;
    const char *unsafe = prober && prober->allow_unsafe ? NULL : prediction_unsafe(predicted, plan->steps);
    if (unsafe)
        return text_format("%s, so it needs --allow-unsafe-path", unsafe);
    if (!machine_within_limits(predicted, "would hold", &error))
        return error.message;
    if (!prober)
        return NULL;
    return list_first(plan_objections(plan, seen->test, test_machine(prober, predicted)));
}

bool offer_steps(struct observations *seen, struct finding *finding, struct step_list steps)
{
    const char *objection = objection_to(seen, &(struct plan){.steps = steps, .must_hold = true});
    if (objection) {
        finding_add_evidence(finding, "Not offered (%s): %s", steps_text(steps), objection);
        return false;
    }
    finding->steps = steps;
    finding->fixable = seen->doctor->prober != NULL;
    return true;
}

bool offer_repair(struct observations *seen, struct finding *finding, const struct repair *repair)
{
    if (!repair || !repair->steps.count)
        return false;
    if (repair->result->state.outcome == OUTCOME_PASSED)
        finding_add_evidence(finding, "Tried the remedy: the test kernel %s", result_summary(repair->result));
    finding_cover_devices(seen, result_working(repair->result));
    return offer_steps(seen, finding, repair->steps);
}

void finding_cover_devices(struct observations *seen, struct device_list devices)
{
    FOR_EACH (device, devices) {
        const struct icd *icd = icd_leading_to(seen->machine, device->library);
        list_add(&seen->explained, device->gpu);
        list_add(&seen->explained_icds, icd);
    }
}

const struct probe_result *result_alone(const struct observations *seen, const struct icd *icd)
{
    return seen->test ? test_result_of(seen->test, icd->file)
                      : repair_try_icd(seen->doctor, seen->machine, icd);
}

bool may_be_served(const struct observations *seen, const struct gpu *gpu)
{
    FOR_EACH (device, seen->working)
        if (device_may_be(device, gpu))
            return true;
    return false;
}

struct gpu_list unexplained_gpus(const struct observations *seen)
{
    struct gpu_list open = {0};
    FOR_EACH (gpu, LIST_IF(seen->test, seen->machine->gpus))
        if (gpu_wants_opencl(gpu) && !may_be_served(seen, gpu) && !list_has(seen->explained, gpu))
            list_add(&open, gpu);
    return open;
}

struct icd_list icds_for_gpu(const struct observations *seen, const struct gpu *gpu)
{
    struct icd_list icds = {0};
    FOR_EACH (icd, icds_enabled(seen->machine->icds))
        if (icd_is_meant_for(icd, gpu))
            list_add(&icds, icd);
    return icds;
}

static bool is_within_reach(const struct observations *seen, const struct match *match,
                            const struct record *except)
{
    const struct installed_stack *installed = host_installed(seen->host, match->stack);
    return profile_is_good(match->profile) && match->tier == TIER_THIS_DISTRO && match->stack != except &&
           (!installed || match->needs.count);
}

static const struct record *packaged_stack(const struct observations *seen, const struct gpu *gpu,
                                           const struct record *except)
{
    struct condition_facts facts = machine_facts(seen->machine, gpu, NULL);
    FOR_EACH (stack, seen->machine->catalog->records[RECORD_STACK]) {
        struct availability availability = availability_find(&facts, stack, NULL);
        bool suits = gpu ? stack_covers_vendor(stack, &gpu->model) && stack_accepts_driver(stack, gpu->driver)
                         : text_equal(record_get(stack, "kind"), "cpu");
        /* One that needs opting in for this GPU is one that is known to cover it. */
        bool known = !gpu || record_values_if(&facts, stack, "opt_in").count || gpu->model.chip;
        if (suits && known && stack != except && availability.packages.count && !availability.from_vendor &&
            !record_get(stack, "status") && !host_installed(seen->host, stack))
            return stack;
    }
    return NULL;
}

void advise_runtime(const struct observations *seen, struct finding *finding, const struct gpu *gpu,
                    const struct record *except)
{
    FOR_EACH (match, installed_matches(seen->host, gpu)) {
        if (is_within_reach(seen, match, except)) {
            finding_add_evidence(finding, "The best profile for this distro is %s (%s evidence)",
                                 match->profile->id, record_get(match->profile, "evidence"));
            list_extend(&finding->advice, match->steps);
            return;
        }
    }
    struct condition_facts facts = machine_facts(seen->machine, gpu, NULL);
    const struct record *stack = packaged_stack(seen, gpu, except);
    if (stack) {
        finding_add_evidence(
            finding, "No profile is known for it on this distro; %s is packaged here, and may serve it",
            stack_name(stack));
        advise_stack(&finding->advice, &facts, stack, NULL);
    } else {
        advise(&finding->advice, ADVICE_OTHER, "See what is known to work on it", "oclctl profile match");
    }
}

enum severity severity_of_loss(struct device_list lost, struct device_list left)
{
    return !left.count || (devices_have_gpu(lost) && !devices_have_gpu(left)) ? SEVERITY_ERROR
                                                                              : SEVERITY_WARNING;
}
