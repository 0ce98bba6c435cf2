/* From a machine and what its drivers do, to findings. */
#pragma once

#include "doctor/observations.h"

/* `machine` may be a prediction. `view` is the user's own, whatever groups the machine's has. */
struct observations *doctor_examine(struct doctor *doctor, const struct view *view,
                                    const struct machine *machine);

/* The findings, a summary sentence, one ordered list of advice, and the test that they rest on. */
const struct doctor_doc *diagnosis_describe(const struct observations *seen);
