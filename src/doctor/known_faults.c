#include "doctor/known_faults.h"

#include "util/mem.h"

/* How the driver did on this GPU. NULL if the driver ended well without listing the GPU. */
static const struct outcome_doc *state_on(const struct probe_result *result, const struct gpu *gpu)
{
    if (result->state.outcome == OUTCOME_CRASHED || result->state.outcome == OUTCOME_TIMED_OUT)
        return &result->state;
    FOR_EACH (device, result->devices)
        if (device_may_be(device, gpu))
            return &device->state;
    return result_is_failure(result) && !result->devices.count ? &result->state : NULL;
}

/* The failure as a profile's `sign`. SIGNS for a driver that does not load, which no profile is about. */
static enum sign sign_of(const struct outcome_doc *state)
{
    static const struct {
        enum outcome outcome;
        enum stage step; /* STAGE_NONE for any */
        enum sign sign;
    } signs[] = {
        {OUTCOME_PASSED, STAGE_NONE, SIGN_PASSES},    {OUTCOME_FAILED, STAGE_CONTEXT, SIGN_NO_QUEUE},
        {OUTCOME_FAILED, STAGE_QUEUE, SIGN_NO_QUEUE}, {OUTCOME_FAILED, STAGE_BUILD, SIGN_NO_BUILD},
        {OUTCOME_FAILED, STAGE_NONE, SIGN_NO_RUN},    {OUTCOME_WRONG_RESULT, STAGE_NONE, SIGN_WRONG_RESULT},
        {OUTCOME_CRASHED, STAGE_NONE, SIGN_CRASH},    {OUTCOME_TIMED_OUT, STAGE_NONE, SIGN_HANG},
    };
    if (!state)
        return SIGN_NO_DEVICE;
    FOR_EACH_ROW (row, signs)
        if (row->outcome == state->outcome && (!row->step || row->step == state->step))
            return row->sign;
    return SIGNS;
}

static bool has_sign(const struct record *profile, enum sign sign)
{
    struct text_list signs = record_values(profile, KEY_SIGN);
    return signs.count ? list_has_text(signs, sign_word(sign)) : sign == SIGN_NO_DEVICE;
}

const struct match *known_bad_shown(const struct observations *seen, const struct icd *icd,
                                    const struct gpu *gpu, bool but_for_version)
{
    enum sign sign = seen->test ? sign_of(state_on(result_alone(seen, icd), gpu)) : SIGNS;
    struct match_gpu asked = {
        .model = &gpu->model, .driver = gpu->driver, .resizable_bar = gpu->resizable_bar};
    FOR_EACH (profile, seen->machine->catalog->records[RECORD_PROFILE]) {
        if (profile_is_good(profile) || !text_equal(record_get(profile, KEY_STACK), record_id(icd->stack)) ||
            !has_sign(profile, sign) || !profile_covers(profile, &gpu->model))
            continue;
        const struct match *match = match_profile(seen->host, &asked, profile);
        if (but_for_version ? match->may_fit : match->fits)
            return match;
    }
    return NULL;
}

void finding_cite_profile(struct finding *finding, const struct record *profile)
{
    finding_add_evidence(finding, "Reported by others (profile %s): %s", profile->id,
                         record_get(profile, KEY_SYMPTOM));
    finding_add_evidence(finding, "Source: %s", record_get(profile, KEY_SOURCE));
}
