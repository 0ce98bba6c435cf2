/* What a test adds to the last good state. */
#pragma once

#include "watch/comparison.h"

/* Whether a device has passed that the best record does not expect, so that its loss would go unnoticed. */
bool record_lacks_a_device(const struct comparison *comparison);
/* For a test in a shell that sets driver variables: moves the record's time on if it is current. False if a
 * test without those variables, on `plain`, could add something to it. */
bool record_refresh_from_shell(const struct comparison *comparison, const struct machine *plain);
/* Records what has passed in a fresh login's variables. `software` is a state with only that, read ahead of
 * time, or NULL. */
bool record_test(const struct comparison *comparison, const struct state_doc *software, struct error *error);
/* For `diff --accept`: records the test whatever it has lost, and gives up what does not work in it. */
bool record_acceptance(struct comparison *comparison, struct error *error);
