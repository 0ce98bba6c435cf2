/* Turns what the drivers' processes sent into the results of `bench`. */
#pragma once

#include "machine/gpus/usage.h"
#include "ops/bench/run.h"

/* What others were doing with a GPU before the first driver ran. */
struct prior_use {
    const struct gpu *gpu;
    struct gpu_usage usage;
};
LIST_TYPE(prior_use_list, const struct prior_use);

/* A result for each device of each run: GPUs first, then other devices, then the CPU. */
struct bench_result_doc_list bench_results(const struct catalog *catalog, struct bench_run_list runs,
                                           struct prior_use_list uses);
