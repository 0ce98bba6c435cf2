/* When a state becomes the last good one. */
#pragma once

#include "watch/comparison.h"

/* Whether the record says all that this comparison could add to it, whatever the shell's variables did. */
bool record_is_current(const struct comparison *comparison, const struct machine *without_shell);
/* Whether a GPU has passed that the record does not have as working. */
bool record_lacks_a_gpu(const struct comparison *comparison);
/* Records a passing test in a fresh login's variables; while a device is missing, only its new GPUs. It never
 * fails or waits. */
void remember_test(struct comparison *comparison);
/* Records such a test whatever it has lost, and excuses the GPUs that do not work in it. */
bool remember_as_normal(struct comparison *comparison, struct error *error);
