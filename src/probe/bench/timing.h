/* Sizes work by the time that it takes, and repeats it until the figure is steady.
 * Only the host's clock is used: the times that a driver reports of itself cannot be checked. */
#pragma once

#include "probe/bench/harness.h"

/* One checked run. */
struct sample {
    double work; /* in operations, bytes or runs */
    double seconds;
    bool is_largest; /* asking for more would not give more */
};

/* Does about `amount` portions of work. Even a slow device finishes one portion at once. */
typedef struct sample sampler(struct harness *bench, void *state, size_t amount);

/* Work done in a second. Both figures are 0 after a failure. */
struct rate {
    double median, spread_percent;
};

/* The rate of the first samples of full size: enough to tell whether a later rate has changed. */
double time_roughly(struct harness *bench, sampler *take, void *state);
/* Takes samples until they agree, or until that has taken too long. */
struct rate time_closely(struct harness *bench, sampler *take, void *state);
/* Takes two or three samples, for work that is slow and has only one size. */
struct rate time_sparingly(struct harness *bench, sampler *take, void *state);
