/* Failures that are not the driver's own: they belong to one user, or to one moment. */
#pragma once

#include "doctor/observations.h"

/* An explain_by function changes `finding` only if it explains the fault, and then returns true. */

/* The GPU is full or taken. With `only_if_sure`, the kernel driver must report that; it is not enough that a
 * program has the GPU open. */
bool explain_by_busy_gpu(const struct observations *seen, struct fault fault, bool only_if_sure,
                         struct finding *finding);
/* The cause is in the user's limits, disk or cache. */
bool explain_by_user(const struct observations *seen, struct fault fault, struct finding *finding);
/* The drivers do not fail every time. This makes the last try, so call it after all other experiments. */
bool explain_by_chance(const struct observations *seen, struct fault fault, struct finding *finding);
/* Tries the user, chance and a busy GPU, in that order. */
bool explain_by_outside_causes(const struct observations *seen, struct fault fault, struct finding *finding);
/* The label of a GPU that the drivers failed on, if others use enough of it to be the reason. Else NULL. */
const char *fault_gpu_in_use(const struct observations *seen, struct fault fault);
