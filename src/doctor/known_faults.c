#include "doctor/known_faults.h"

#include "util/mem.h"

/* How the driver did on this GPU. NULL if it ended well without listing it. */
static const struct failure *state_on(const struct probe_result *result, const struct gpu *gpu)
{
    if (result->state.outcome == OUTCOME_CRASHED || result->state.outcome == OUTCOME_TIMED_OUT)
        return &result->state;
    FOR_EACH (device, result->devices)
        if (device_may_be(device, gpu))
            return &device->state;
    return result_is_failure(result) && !result->devices.count ? &result->state : NULL;
}

/* In the words of a profile's `sign`. NULL for a driver that does not load: no profile is about that. */
static const char *sign_of(const struct failure *state)
{
    static const struct {
        enum outcome outcome;
        const char *step; /* NULL for any */
        const char *sign;
    } signs[] = {
        {OUTCOME_PASSED, NULL, "passes"},      {OUTCOME_FAILED, "context", "no-queue"},
        {OUTCOME_FAILED, "queue", "no-queue"}, {OUTCOME_FAILED, "build", "no-build"},
        {OUTCOME_FAILED, NULL, "no-run"},      {OUTCOME_WRONG_RESULT, NULL, "wrong-result"},
        {OUTCOME_CRASHED, NULL, "crash"},      {OUTCOME_TIMED_OUT, NULL, "hang"},
    };
    if (!state)
        return "no-device";
    FOR_EACH_ROW (row, signs)
        if (row->outcome == state->outcome && (!row->step || text_equal(row->step, state->step)))
            return row->sign;
    return NULL;
}

static bool has_sign(const struct record *profile, const char *sign)
{
    struct text_list signs = record_values(profile, "sign");
    return list_has_text(signs.count ? signs : TEXTS("no-device"), sign);
}

/* The known-bad profiles for this GPU and stack whose sign the test showed, whether or not they fit. */
static struct match_list matches_by_sign(const struct observations *seen, const struct icd *icd,
                                         const struct gpu *gpu)
{
    struct match_list matches = {0};
    const char *sign = seen->test ? sign_of(state_on(result_alone(seen, icd), gpu)) : NULL;
    struct match_gpu asked = {
        .model = &gpu->model, .driver = gpu->driver, .resizable_bar = gpu->resizable_bar};
    FOR_EACH (profile, LIST_IF(sign, seen->machine->catalog->records[RECORD_PROFILE]))
        if (!profile_is_good(profile) && text_equal(record_get(profile, "stack"), record_id(icd->stack)) &&
            has_sign(profile, sign) && profile_covers(profile, &gpu->model))
            list_add(&matches, match_profile(seen->host, &asked, profile));
    return matches;
}

const struct match *known_bad_shown(const struct observations *seen, const struct icd *icd,
                                    const struct gpu *gpu)
{
    FOR_EACH (match, matches_by_sign(seen, icd, gpu))
        if (match->fits)
            return match;
    return NULL;
}

const struct match *known_bad_but_for_version(const struct observations *seen, const struct icd *icd,
                                              const struct gpu *gpu)
{
    FOR_EACH (match, matches_by_sign(seen, icd, gpu))
        if (match->may_fit)
            return match;
    return NULL;
}

void finding_cite_profile(struct finding *finding, const struct record *profile)
{
    finding_add_evidence(finding, "Reported by others (profile %s): %s", profile->id,
                         record_get(profile, "symptom"));
    finding_add_evidence(finding, "Source: %s", record_get(profile, "source"));
}
