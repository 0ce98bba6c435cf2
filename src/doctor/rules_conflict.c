/* Drivers that work alone, and not in one process. */
#include "doctor/experiment.h"
#include "doctor/rules.h"
#include "doctor/turn_off.h"
#include "util/mem.h"

static struct list working_alone(const struct exam *exam, struct list icds)
{
    struct list devices = {0};
    FOR_EACH (const struct icd, icd, icds)
        list_extend(&devices, result_working(exam_result(exam, icd)));
    return devices;
}

static bool falls_short(const struct exam *exam, struct list icds, const struct probe_result *together)
{
    return result_is_failure(together) ||
           devices_except(working_alone(exam, icds), result_working(together)).count;
}

static const struct probe_result *run_together(const struct exam *exam, struct list icds)
{
    return probe_set(exam->repairer->prober, exam->machine, icds);
}

static bool clash(const struct exam *exam, struct list icds)
{
    return icds.count > 1 && falls_short(exam, icds, run_together(exam, icds));
}

static struct list smallest_clash(const struct exam *exam, struct list icds)
{
    FOR_EACH (const struct icd, icd, list_copy(icds))
        if (clash(exam, list_without(icds, icd)))
            icds = list_without(icds, icd);
    return icds;
}

static long profile_rank(const struct exam *exam, const struct icd *icd, const struct gpu *gpu)
{
    long rank = 0;
    FOR_EACH (const struct match, match, installed_matches(exam->host, gpu)) {
        if (match->stack == icd->stack && profile_is_good(match->profile))
            return rank;
        rank++;
    }
    return rank + (record_get(icd->stack, "status") != NULL);
}

/* What turning it off would cost: GPUs left unserved, then devices, then the profiles' opinion of it. */
static long worth(const struct exam *exam, const struct icd *icd, struct list healthy)
{
    enum { PER_DEVICE = 10000, PER_GPU = 100 * PER_DEVICE, PER_LAST_DRIVER = 100 * PER_GPU };
    struct list own = working_alone(exam, LIST_OF(icd)),
                others = working_alone(exam, list_without(healthy, icd));
    long total = 0;
    FOR_EACH (const struct device, device, own)
        total += !device->gpu ? PER_DEVICE : devices_serve(others, device->gpu) ? PER_GPU : PER_LAST_DRIVER;
    const struct device *first = list_first(own);
    return first ? total - profile_rank(exam, icd, first->gpu) : 0;
}

static const struct icd *least_worth(const struct exam *exam, struct list icds, struct list healthy)
{
    const struct icd *least = NULL;
    FOR_EACH (const struct icd, icd, icds)
        if (!least || worth(exam, icd, healthy) < worth(exam, least, healthy))
            least = icd;
    return least;
}

static void report_clash(struct exam *exam, struct list icds, struct list healthy,
                         const struct probe_result *together)
{
    const char *files = text_join_some(icd_files(icds), 8),
               *printed = list_last(text_split(together->output, "\n"));
    struct finding *finding = exam_report(exam, ICD_CONFLICT, SEVERITY_ERROR, files,
                                          "%s each work alone, but not in one process.", files);
    if (result_is_failure(together))
        finding_add_evidence(finding, "Together the test %s", result_summary(together));
    else
        finding_add_evidence(
            finding, "Together they lose %s",
            device_names(devices_except(working_alone(exam, icds), result_working(together))));
    if (printed)
        finding_add_evidence(finding, "They printed: %.200s", printed);
    const struct icd *victim = least_worth(exam, icds, healthy);
    if (victim &&
        turn_off_offer(exam, finding, GROUND_HARMFUL, LIST_OF(victim), (struct fault){icds, together}))
        advise(
            &finding->advice, ADVICE_OTHER,
            text_format("Optional: 'oclctl run %s -- COMMAND' still gives it to one program", victim->file),
            NULL);
    list_extend(&exam->explained, icds);
}

/* Each driver passed alone and they failed together, and no rule could make that happen again. */
void rule_passing_failure(struct exam *exam)
{
    if (!exam->survey || survey_passes(exam->survey) ||
        exam->findings.count > findings_count(exam->findings, SEVERITY_NOTE))
        return;
    struct fault fault = {icds_enabled(exam->machine->icds), exam->survey->together};
    struct finding finding = {.subject = text_join_some(icd_files(fault.icds), 8)};
    if (!fault.icds.count || fault.result->state.outcome == OUTCOME_TIMED_OUT ||
        failure_repeats(exam->repairer->prober, fault.result))
        return;
    if (explain_by_chance(exam, fault, &finding))
        list_add(&exam->findings, mem_copy(&finding, sizeof(finding)));
}

void rule_conflict(struct exam *exam)
{
    struct list healthy = {0};
    if (!exam->survey || survey_passes(exam->survey))
        return;
    FOR_EACH (const struct icd_result, alone, exam->survey->alone)
        if (!result_is_failure(alone->result))
            list_add(&healthy, alone->icd);
    if (!clash(exam, healthy))
        return;
    struct list smallest = smallest_clash(exam, healthy);
    report_clash(exam, smallest, healthy, run_together(exam, smallest));
}
