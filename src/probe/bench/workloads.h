/* The measures, and the kernels that they need. */
#pragma once

#include "probe/bench/timing.h"

typedef struct rate workload(struct harness *bench);

/* Each returns its rate, in operations, bytes, launches or builds a second. */
workload time_floats, time_doubles, time_memory, time_upload, time_download, time_launch, time_build;
/* The same as time_floats, from one sample. */
double glance_at_floats(struct harness *bench);

/* OpenCL C for this device: the kernels `floats` and `doubles`; `fill` and `sum`; and `mark`. */
const char *arithmetic_source(const struct harness *bench);
const char *pattern_source(const struct harness *bench);
extern const char mark_source[];
