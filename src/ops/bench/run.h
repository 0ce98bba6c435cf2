/* Has one driver measured, with what it needs. */
#pragma once

#include "ops/session.h"

/* The benchmark of one ICD. */
struct bench_run {
    const struct icd *icd;
    bool registered, enabled;
    const struct probe_result *result; /* of its first process */
    struct device_list devices;        /* of all its processes */
    struct step_list needs;            /* the paths and variables that it was given */
    bool used_own_cache;               /* the user's kernel cache, for want of a private one */
};
LIST_TYPE(bench_run_list, const struct bench_run);

/* `machine` may be a prediction that registers the ICD. The prober's error is the caller's to look at. */
const struct bench_run *bench_run(struct session *session, const struct machine *machine,
                                  const struct icd *icd, bool was_named);
