/* Variables that were set in vain. A test that passes as it did before confirms nothing about those. */
#pragma once

#include "plan/predict.h"
#include "probe/test.h"

/* The steps of a plan that the test shows to make no difference. */
struct futility {
    struct text_list sentences; /* why */
    bool is_total;              /* no step does anything */
};

/* Finds such steps by comparing the tests before and after them. */
struct futility steps_in_vain(struct step_list steps, const struct test *before, const struct test *after);
