/* Whether a change is to be kept. docs/safety.md gives the rules. */
#pragma once

#include "plan/predict.h"
#include "probe/test.h"

/* The reasons against it, as sentences. None means that it holds. */
struct text_list plan_objections(const struct plan *plan, const struct test *before,
                                 const struct test *after);
/* A plan that only turns things off is always kept: it is the way out of any trouble. */
bool plan_only_turns_off(const struct plan *plan);
