/* Failures that are not the driver's own: they belong to one user, or to one moment. */
#pragma once

#include "doctor/observations.h"

/* Each of these rewrites `finding` and returns true if it explains the fault. Otherwise it leaves it alone.
 */

/* The GPU is full or taken. With `only_if_sure`, the kernel driver must report that; a program that has it
 * open is not enough. */
bool explain_by_busy_gpu(const struct observations *seen, struct fault fault, bool only_if_sure,
                         struct finding *finding);
/* The user's limits, disk or cache. */
bool explain_by_user(const struct observations *seen, struct fault fault, struct finding *finding);
/* It does not fail every time. This makes the last try, so it comes after all other experiments. */
bool explain_by_chance(const struct observations *seen, struct fault fault, struct finding *finding);
/* Any of the three. */
bool explain_by_circumstances(const struct observations *seen, struct fault fault, struct finding *finding);
/* The GPU that it failed on, if others use enough of it for that to be the reason. Else NULL. */
const char *fault_gpu_in_use(const struct observations *seen, struct fault fault);
