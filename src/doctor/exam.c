#include "doctor/exam.h"

#include "plan/verdict.h"
#include "profile/stack.h"
#include "profile/supply.h"
#include "util/escape.h"
#include "util/mem.h"

static struct finding *add_finding(struct exam *exam, struct finding finding)
{
    list_add(&exam->findings, mem_copy(&finding, sizeof(finding)));
    return list_last(exam->findings);
}

struct finding *exam_report(struct exam *exam, enum finding_id id, enum severity severity,
                            const char *subject, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = text_vformat(format, arguments);
    va_end(arguments);
    return add_finding(exam, (struct finding){id, severity, subject, .message = message});
}

struct finding *exam_report_gpu(struct exam *exam, enum finding_id id, const struct gpu *gpu,
                                const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = text_format("%s %s", gpu_label(gpu), text_vformat(format, arguments));
    va_end(arguments);
    bool another_works = (exam->own_survey && devices_have_gpu(survey_working(exam->own_survey))) ||
                         findings_include(exam->findings, GPU_BUSY);
    list_add(&exam->explained, gpu);
    return add_finding(exam, (struct finding){id, another_works ? SEVERITY_WARNING : SEVERITY_ERROR,
                                              gpu->address, message, .gpu = gpu});
}

static const char *objection_to(const struct exam *exam, const struct plan *plan)
{
    struct prober *prober = exam->repairer->prober;
    struct error error;
    const struct machine *predicted = predict(exam->machine, plan->steps, NULL, &error);
    if (!predicted)
        return error.message;
    const char *unsafe = prober && prober->allow_unsafe ? NULL : prediction_unsafe(predicted, plan->steps);
    if (unsafe)
        return text_format("%s, so it needs --allow-unsafe-path", unsafe);
    if (!machine_within_limits(predicted, "would hold", &error))
        return error.message;
    if (!prober)
        return NULL;
    return list_first(verdict_objections(plan, exam->survey, survey_machine(prober, predicted)));
}

bool exam_offer(struct exam *exam, struct finding *finding, struct list steps)
{
    const char *objection = objection_to(exam, &(struct plan){.steps = steps, .must_hold = true});
    if (objection) {
        finding_add_evidence(finding, "Not offered (%s): %s", steps_text(steps), objection);
        return false;
    }
    finding->steps = steps;
    finding->fixable = exam->repairer->prober != NULL;
    return true;
}

bool exam_offer_cure(struct exam *exam, struct finding *finding, const struct cure *cure)
{
    if (!cure || !cure->steps.count)
        return false;
    if (cure->result->state.outcome == OUTCOME_PASSED)
        finding_add_evidence(finding, "Tried the remedy: the test kernel %s", result_summary(cure->result));
    exam_explain_devices(exam, result_working(cure->result));
    return exam_offer(exam, finding, cure->steps);
}

void exam_explain_devices(struct exam *exam, struct list devices)
{
    FOR_EACH (const struct device, device, devices) {
        const struct icd *icd = icd_leading_to(exam->machine, device->library);
        list_add(&exam->explained, device->gpu);
        list_add(&exam->explained, icd);
    }
}

const struct probe_result *exam_result(const struct exam *exam, const struct icd *icd)
{
    return exam->survey ? survey_result(exam->survey, icd->file)
                        : repair_observe(exam->repairer, exam->machine, icd);
}

bool exam_may_serve(const struct exam *exam, const struct gpu *gpu)
{
    FOR_EACH (const struct device, device, exam->working)
        if (device_may_be(device, gpu))
            return true;
    return false;
}

struct list exam_open_gpus(const struct exam *exam)
{
    struct list open = {0};
    FOR_EACH (const struct gpu, gpu, exam->survey ? exam->machine->gpus : (struct list){0})
        if (gpu_wants_opencl(gpu) && !exam_may_serve(exam, gpu) && !list_has(exam->explained, gpu))
            list_add(&open, gpu);
    return open;
}

struct list exam_icds_for(const struct exam *exam, const struct gpu *gpu)
{
    struct list icds = {0};
    FOR_EACH (const struct icd, icd, icds_enabled(exam->machine->icds))
        if (icd_is_meant_for(icd, gpu))
            list_add(&icds, icd);
    return icds;
}

static bool is_within_reach(const struct exam *exam, const struct match *match, const struct record *except)
{
    const struct installed_stack *installed = host_installed(exam->host, match->stack);
    return profile_is_good(match->profile) && match->tier == TIER_THIS_DISTRO && match->stack != except &&
           (!installed || match->needs.count);
}

static const struct record *packaged_stack(const struct exam *exam, const struct gpu *gpu,
                                           const struct record *except)
{
    struct situation situation = machine_situation(exam->machine, gpu, NULL);
    FOR_EACH (const struct record, stack, exam->machine->catalog->records[RECORD_STACK]) {
        struct supply supply = supply_find(&situation, stack, NULL);
        bool suits = gpu ? stack_covers_vendor(stack, &gpu->model) && stack_accepts_driver(stack, gpu->driver)
                         : text_equal(record_get(stack, "kind"), "cpu");
        /* One that needs opting in for this GPU is one that is known to cover it. */
        bool known = !gpu || situation_values(&situation, stack, "opt_in").count || gpu->model.chip;
        if (suits && known && stack != except && supply.packages.count && !supply.from_vendor &&
            !record_get(stack, "status") && !host_installed(exam->host, stack))
            return stack;
    }
    return NULL;
}

void exam_advise_runtime(const struct exam *exam, struct finding *finding, const struct gpu *gpu,
                         const struct record *except)
{
    FOR_EACH (const struct match, match, installed_matches(exam->host, gpu)) {
        if (is_within_reach(exam, match, except)) {
            finding_add_evidence(finding, "The best profile for this distro is %s (%s evidence)",
                                 match->profile->id, record_get(match->profile, "evidence"));
            list_extend(&finding->advice, match->steps);
            return;
        }
    }
    struct situation situation = machine_situation(exam->machine, gpu, NULL);
    const struct record *stack = packaged_stack(exam, gpu, except);
    if (stack) {
        finding_add_evidence(
            finding, "No profile is known for it on this distro; %s is packaged here, and may serve it",
            stack_name(stack));
        advise_stack(&finding->advice, &situation, stack, NULL);
    } else {
        advise(&finding->advice, ADVICE_OTHER, "See what is known to work on it", "oclctl profile match");
    }
}

enum severity severity_of_loss(struct list lost, struct list left)
{
    return !left.count || (devices_have_gpu(lost) && !devices_have_gpu(left)) ? SEVERITY_ERROR
                                                                              : SEVERITY_WARNING;
}
