/* Why a GPU did not pass in a test, as far as that test and the machine's files tell. */
#pragma once

#include "probe/test.h"

/* A sentence that says that the GPU is full or taken, or NULL if it is not. */
const char *gpu_busy_text(const struct test *test, const struct gpu *gpu);
/* Whether the GPU is asleep, with no sign of a fault except that no driver lists it. */
bool gpu_only_sleeps(const struct test *test, const struct gpu *gpu);
/* Why the GPU does not work, to follow its label and a colon. */
const char *gpu_failure_text(const struct test *test, const struct gpu *gpu);
