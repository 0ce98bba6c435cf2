/* From a machine and what its drivers do, to findings. */
#pragma once

#include "doctor/exam.h"

/* `machine` may be a prediction. `view` is the user's own, whatever groups the machine's has. */
struct exam *doctor_examine(struct repairer *repairer, const struct view *view,
                            const struct machine *machine);

/* The findings, a summary sentence, one ordered list of advice, and the test that they rest on. */
json_t *exam_to_json(const struct exam *exam);
