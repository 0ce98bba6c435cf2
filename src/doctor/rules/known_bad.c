/* What others have reported of this GPU, stack and kernel, in profiles/bad. */
#include "doctor/known_faults.h"
#include "doctor/rules/rules.h"
#include "profile/stack.h"
#include "profile/version.h"

static const char *runtime_name(const struct observations *seen, const struct icd *icd)
{
    return stack_name_at(icd->stack, installed_version(seen->machine, icd->stack, icd->real));
}

/* A driver that fails has a finding already, which cites the profile. This is for one that lists nothing. */
struct finding *rule_known_bad(const struct observations *seen, const struct gpu *gpu)
{
    FOR_EACH (icd, LIST_IF(!gpu_is_failing(seen, gpu), icds_for_gpu(seen, gpu))) {
        const struct match *bad = known_bad_shown(seen, icd, gpu);
        /* rule_gpu_unserved says what rules a GPU out, which is more exact than a report. */
        if (!bad || icd_is_ruled_out(seen, icd, gpu))
            continue;
        struct finding *finding =
            finding_for_gpu(seen, KNOWN_BAD_COMBINATION, gpu,
                            "is known not to work with %s as it is set up here.", runtime_name(seen, icd));
        finding_cite_profile(finding, bad->profile);
        finding_add_evidence(finding, "Tested alone, %s %s", icd->file,
                             result_summary(result_alone(seen, icd)));
        advise(&finding->advice, ADVICE_PREPARE, record_get(bad->profile, KEY_WAY_OUT), NULL);
        finding->severity = gpu->asleep ? SEVERITY_WARNING : finding->severity;
        list_add(&finding->explains_icds, icd);
        return finding;
    }
    return NULL;
}

static struct finding *report_possible(const struct gpu *gpu, const struct match *bad, const char *message)
{
    struct finding *finding = finding_new(KNOWN_BAD_POSSIBLE, SEVERITY_NOTE, gpu->address, "%s", message);
    finding_cite_profile(finding, bad->profile);
    finding->remedy = record_get(bad->profile, KEY_WAY_OUT);
    return finding;
}

/* Some faults show only under more work than the test gives. */
static struct finding *fails_beyond_the_test(const struct observations *seen, const struct icd *icd,
                                             const struct gpu *gpu)
{
    const struct match *bad = known_bad_shown(seen, icd, gpu);
    if (!bad)
        return NULL;
    return report_possible(
        gpu, bad,
        text_format("%s passes the test, but others have seen larger work fail with %s as it is set up here.",
                    gpu_label(gpu), runtime_name(seen, icd)));
}

static struct finding *depends_on_version(const struct observations *seen, const struct icd *icd,
                                          const struct gpu *gpu)
{
    const struct match *bad = known_bad_but_for_version(seen, icd, gpu);
    if (!bad)
        return NULL;
    return report_possible(
        gpu, bad,
        text_format("%s is known not to work here with %s %s. The installed version is unknown.",
                    gpu_label(gpu), stack_name(icd->stack),
                    version_ranges_text(record_get(bad->profile, KEY_VERSION))));
}

/* Profiles that are not proven to apply, and so are never blamed. */
struct finding_list rule_known_bad_possible(const struct observations *seen)
{
    struct finding_list found = {0};
    FOR_EACH (gpu, seen->machine->gpus) {
        FOR_EACH (icd, icds_for_gpu(seen, gpu)) {
            if (devices_serve(result_working(result_alone(seen, icd)), gpu))
                list_add_maybe(&found, fails_beyond_the_test(seen, icd, gpu));
            else if (gpu_has_finding(seen, gpu, GPU_NOT_SERVED))
                list_add_maybe(&found, depends_on_version(seen, icd, gpu));
        }
    }
    return found;
}
