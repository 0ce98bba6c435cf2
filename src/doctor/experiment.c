#include "doctor/experiment.h"

/* A driver that fails every other time gets through this many tries in one case of 256. */
enum { TRIES = 8 };

bool results_agree(const struct probe_result *a, const struct probe_result *b)
{
    return result_is_failure(a) == result_is_failure(b) &&
           (a->state.outcome == OUTCOME_LOAD_FAILED) == (b->state.outcome == OUTCOME_LOAD_FAILED) &&
           !devices_except(result_working(a), result_working(b)).count &&
           !devices_except(result_working(b), result_working(a)).count;
}

bool result_is_steady(const struct probe_result *result)
{
    return LIST_ALL(run, result_history(result), results_agree(run, result));
}

/* The order of the further runs, by how the control ended: C is the control, and X the changed set-up. Two
 * controls in a row catch a fault that alternates. A hang costs a timeout each time, and ld.so does not
 * waver. */
static const char *const schedules[OUTCOMES] = {
    [OUTCOME_PASSED] = "CC",     [OUTCOME_NO_DEVICES] = "CCC",      [OUTCOME_LOAD_FAILED] = "C",
    [OUTCOME_FAILED] = "CCXCXC", [OUTCOME_WRONG_RESULT] = "CCXCXC", [OUTCOME_CRASHED] = "CCXCXC",
    [OUTCOME_TIMED_OUT] = "C",   [OUTCOME_NOT_TESTED] = "CC",
};

bool experiment_holds(struct prober *prober, const struct probe_result *control,
                      const struct probe_result *changed)
{
    if (control->withheld || control->starved || results_agree(control, changed))
        return false;
    for (const char *turn = schedules[control->state.outcome];
         result_is_steady(control) && result_is_steady(changed); turn++) {
        if (!*turn)
            return true;
        prober_repeat(prober, *turn == 'C' ? control : changed);
    }
    return false;
}

struct device_list experiment_gain(struct prober *prober, const struct probe_result *control,
                                   const struct probe_result *changed)
{
    struct device_list gained = devices_except(result_working(changed), result_working(control));
    return gained.count && experiment_holds(prober, control, changed) ? gained : (struct device_list){0};
}

bool failure_repeats(struct prober *prober, const struct probe_result *failure)
{
    bool is_quick = failure->probe && failure->state.outcome != OUTCOME_LOAD_FAILED &&
                    failure->state.outcome != OUTCOME_TIMED_OUT;
    do
        prober_repeat(prober, failure);
    while (is_quick && result_history(failure).count < TRIES);
    return result_is_steady(failure);
}
