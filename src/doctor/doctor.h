/* From a machine and what its drivers do, to findings. */
#pragma once

#include "doctor/observations.h"
#include "doctor/verdict.h"

/* All that the doctor has to say about one machine. */
struct diagnosis {
    const struct observations *seen;
    struct finding_list findings; /* in the order of the rules */
    struct verdict verdict;
};

/* The machine as the doctor tests it: without the shell's driver and loader variables, and with the groups of
 * the GPUs' nodes. */
const struct machine *doctor_subject(const struct view *view, const struct machine *machine);
/* Reads and tests what the rules look at. `machine` may be a prediction. `view` is the user's own. */
struct observations *doctor_observe(struct doctor *doctor, const struct view *view,
                                    const struct machine *machine);
/* Observes, applies every rule, and reaches the verdict. */
struct diagnosis *doctor_examine(struct doctor *doctor, const struct view *view,
                                 const struct machine *machine);
/* The findings, a summary sentence, one ordered list of advice, and the test that they rest on. */
struct doctor_doc *diagnosis_describe(const struct diagnosis *diagnosis);
