/* What `test`, `doctor`, `diff` and changes share of the last good state. */
#pragma once

#include "ops/session.h"
#include "watch/comparison.h"

/* The machine without the driver and loader variables of the caller's shell. Itself, where there are none. */
const struct machine *last_good_without_shell(const struct machine *machine);
/* Holds a test of the whole machine against the record, and warns of one that cannot be used. */
struct comparison *last_good_compare(struct session *session, const struct test *test);
/* Records what has passed, if it passes in a fresh login's variables too. If it cannot, that is a warning, or
 * for a passing `test --all-gpus` an error: so set the session's `check_failed` first. */
void last_good_record(struct session *session, const struct comparison *comparison);
/* Has the change journal what it gives up, and record the test that confirms it. */
void last_good_follow(struct change *change);
