#include "doctor/offer.h"

#include "machine/read.h"
#include "plan/objections.h"

static const char *objection_to(const struct observations *seen, const struct plan *plan, bool rehearses)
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
    if (!prober || !rehearses)
        return NULL;
    doctor_test_ahead(seen->doctor, predicted);
    return list_first(plan_objections(plan, seen->test, test_machine(prober, predicted)));
}

bool offer_steps(const struct observations *seen, struct finding *finding, struct step_list steps)
{
    /* Healthy machines have notes, and a rehearsal costs as much as the test. So `fix` rehearses a note's
     * steps, when it is asked to take them. */
    bool rehearses = finding->severity != SEVERITY_NOTE;
    const char *objection = objection_to(seen, &(struct plan){.steps = steps, .must_hold = true}, rehearses);
    if (objection) {
        finding_add_evidence(finding, "oclctl does not offer the step \"%s\", because %s", steps_text(steps),
                             objection);
        return false;
    }
    finding->steps = steps;
    finding->fixable = seen->doctor->prober != NULL;
    return true;
}

bool offer_repair(const struct observations *seen, struct finding *finding, const struct repair *repair)
{
    if (!repair || !repair->steps.count)
        return false;
    if (repair->result->state.outcome == OUTCOME_PASSED)
        finding_add_evidence(finding, "With the remedy, the test kernel %s", result_summary(repair->result));
    finding_explain_devices(seen, finding, result_working(repair->result));
    return offer_steps(seen, finding, repair->steps);
}
