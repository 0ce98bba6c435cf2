/* Why no experiment could get a GPU served. These causes come from the data in profiles/. */
#include "doctor/rules.h"
#include "profile/stack.h"
#include "profile/supply.h"
#include "util/mem.h"

/* One GPU, and one enabled ICD that is made for it. */
struct pairing {
    struct exam *exam;
    const struct gpu *gpu;
    const struct icd *icd;
    struct situation situation;
    const char *runtime; /* "ROCm 6.4.1" */
};

const struct match *known_bad_for(const struct exam *exam, const struct gpu *gpu)
{
    const struct match *first = list_first(installed_matches(exam->host, gpu));
    return first && first->tier == TIER_BAD_HERE ? first : NULL;
}

static struct finding *with_other_runtime(const struct pairing *p, struct finding *finding)
{
    exam_advise_runtime(p->exam, finding, p->gpu, NULL);
    return finding;
}

static struct finding *wrong_driver(const struct pairing *p)
{
    if (stack_accepts_driver(p->icd->stack, p->gpu->driver) ||
        stack_has_dropped(&p->situation, p->icd->stack))
        return NULL;
    struct list wanted = record_items(p->icd->stack, "kernel_drivers"), parameters = {0};
    /* Mesa is installed nearly everywhere. Beside a vendor's kernel driver, it is not what the user is after.
     */
    FOR_EACH (const struct record, stack, p->exam->machine->catalog->records[RECORD_STACK])
        if (record_flag(stack, "matches_module") &&
            list_has_text(record_items(stack, "kernel_drivers"), p->gpu->driver))
            return NULL;
    struct finding *finding =
        exam_report_gpu(p->exam, WRONG_KERNEL_DRIVER, p->gpu, "is driven by %s, but %s needs %s.",
                        p->gpu->driver, p->runtime, text_join(wanted, " or "));
    FOR_EACH (const char, name, wanted)
        list_extend(&parameters, situation_words(&p->situation,
                                                 catalog_find(p->exam->machine->catalog, RECORD_DRIVER, name),
                                                 "takeover"));
    if (parameters.count) {
        advise_parameters(&finding->advice, p->situation.distro, parameters);
    } else {
        advise(&finding->advice, ADVICE_OTHER,
               text_format("Install the %s kernel module, and keep %s from loading",
                           text_join(wanted, " or "), p->gpu->driver),
               NULL);
        advise(&finding->advice, ADVICE_REBOOT, "Reboot", "sudo reboot");
    }
    return finding;
}

static struct finding *small_bar(const struct pairing *p)
{
    if (p->gpu->resizable_bar != NO ||
        !list_has_text(situation_values(&p->situation, p->icd->stack, "requires"), "resizable-bar"))
        return NULL;
    struct finding *finding = exam_report_gpu(p->exam, PCIE_FEATURE_MISSING, p->gpu,
                                              "needs Resizable BAR for %s, and it is off.", p->runtime);
    finding_add_evidence(finding, "None of its memory windows is larger than 256 MiB");
    advise_requirement(&finding->advice, "resizable-bar");
    return finding;
}

static struct finding *dropped(const struct pairing *p)
{
    if (!stack_has_dropped(&p->situation, p->icd->stack))
        return NULL;
    return with_other_runtime(
        p,
        exam_report_gpu(p->exam, RUNTIME_DROPPED_GPU, p->gpu, "(%s) is not supported by %s.",
                        text_or(record_get(p->gpu->model.family, "name"), p->gpu->model.pci_id), p->runtime));
}

static struct finding *too_old(const struct pairing *p)
{
    const char *minimum = stack_unmet_minimum(&p->situation, p->icd->stack);
    if (!minimum)
        return NULL;
    struct finding *finding =
        exam_report_gpu(p->exam, RUNTIME_TOO_OLD, p->gpu, "needs %s %s or later, and this is %s.",
                        stack_name(p->icd->stack), minimum, p->situation.version);
    finding->remedy =
        text_format("Upgrade %s to %s or later, or use another runtime.", stack_name(p->icd->stack), minimum);
    return with_other_runtime(p, finding);
}

static struct finding *known_bad(const struct pairing *p)
{
    const struct match *bad = known_bad_for(p->exam, p->gpu);
    if (!bad || bad->stack != p->icd->stack)
        return NULL;
    struct finding *finding =
        exam_report_gpu(p->exam, KNOWN_BAD_COMBINATION, p->gpu,
                        "is known not to work with %s as it is set up here.", p->runtime);
    finding_add_evidence(finding, "Profile %s: %s", bad->profile->id, record_get(bad->profile, "symptom"));
    finding_add_evidence(finding, "Source: %s", record_get(bad->profile, "source"));
    finding->remedy = record_get(bad->profile, "way_out");
    return finding;
}

static struct finding *obsolete(const struct pairing *p)
{
    FOR_EACH (const struct icd, icd, exam_icds_for(p->exam, p->gpu))
        if (!text_equal(record_get(icd->stack, "status"), "abandoned"))
            return NULL;
    return with_other_runtime(p, exam_report_gpu(p->exam, OBSOLETE_RUNTIME, p->gpu,
                                                 "is not served by %s, which is no longer developed.",
                                                 p->runtime));
}

static struct finding *unknown_cause(const struct pairing *p)
{
    if (!stack_accepts_driver(p->icd->stack, p->gpu->driver))
        return NULL;
    struct finding *finding = exam_report_gpu(
        p->exam, GPU_NOT_SERVED, p->gpu, "is not listed by %s, and no experiment found out why.", p->runtime);
    FOR_EACH (const struct match, match, installed_matches(p->exam->host, p->gpu))
        if (match->stack == p->icd->stack && match->tier == TIER_THIS_DISTRO)
            FOR_EACH (const char, requirement,
                      situation_values(&match->situation, match->profile, "requires"))
                advise_requirement(&finding->advice, requirement);
    return with_other_runtime(p, finding);
}

static struct finding *from_its_icds(struct exam *exam, const struct gpu *gpu)
{
    static struct finding *(*const causes[])(const struct pairing *) = {
        wrong_driver, small_bar, dropped, too_old, known_bad, obsolete, unknown_cause};
    FOR_EACH_ROW (cause, causes) {
        FOR_EACH (const struct icd, icd, exam_icds_for(exam, gpu)) {
            const char *version = installed_version(exam->machine, icd->stack, icd->real);
            struct pairing pairing = {
                exam, gpu, icd, machine_situation(exam->machine, gpu, version),
                text_trim(text_format("%s %s", stack_name(icd->stack), text_or(version, "")))};
            struct finding *finding = (*cause)(&pairing);
            if (!finding)
                continue;
            finding_add_evidence(finding, "Alone, %s %s", icd->file, result_summary(exam_result(exam, icd)));
            list_add(&exam->explained, icd);
            return finding;
        }
    }
    return NULL;
}

void rule_gpu_unserved(struct exam *exam)
{
    FOR_EACH (const struct gpu, gpu, exam_open_gpus(exam)) {
        if (list_has(exam->failing, gpu))
            continue;
        struct finding *finding = from_its_icds(exam, gpu);
        if (!finding) {
            finding =
                exam_report_gpu(exam, NO_RUNTIME_INSTALLED, gpu, "has no OpenCL runtime that works for it%s.",
                                exam->repairer->search.cut_short ? " in the places searched" : "");
            exam_advise_runtime(exam, finding, gpu, NULL);
        }
        if (gpu->asleep)
            finding->severity = SEVERITY_WARNING;
        if (gpu->asleep && finding->id == GPU_NOT_SERVED)
            finding_add_evidence(finding, "It is asleep (%s), which may be all there is to it", gpu->power);
    }
}

void rule_untied_gpus(struct exam *exam)
{
    struct list possible = {0}, labels = {0};
    FOR_EACH (const struct gpu, gpu, exam->machine->gpus) {
        if (!gpu_wants_opencl(gpu) || !exam_may_serve(exam, gpu))
            continue;
        list_add(&possible, gpu);
        list_add(&labels, devices_serve(exam->working, gpu) ? NULL : gpu_label(gpu));
    }
    size_t unserved = possible.count - gpus_served(possible, exam->working);
    if (unserved)
        exam_report(exam, GPU_NOT_SERVED, SEVERITY_WARNING, "GPUs",
                    "%zu of these GPUs may have no device, and the drivers do not tell which: %s.", unserved,
                    text_join_some(labels, 8))
            ->remedy = "Compare them with the devices that 'oclctl test' lists.";
}
