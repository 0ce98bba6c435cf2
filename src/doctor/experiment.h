/* Experiments and their controls. A driver may fail now and then, or only while another program runs, so one
 * result shows nothing about a cause. Every rule that credits a remedy or blames a driver asks here. */
#pragma once

#include "probe/prober.h"

/* Whether both results are failures or neither is, and the same devices pass in both. */
bool results_agree(const struct probe_result *a, const struct probe_result *b);
/* Whether every run so far of the result's request agrees with the result. */
bool result_is_steady(const struct probe_result *result);
/* Whether what sets `changed` apart from `control` is the cause of their different results. It runs both
 * again, in turns, and the control last. */
bool experiment_holds(struct prober *prober, const struct probe_result *control,
                      const struct probe_result *changed);
/* The devices that pass in `changed` and not in `control`, if the experiment holds. */
struct device_list experiment_gain(struct prober *prober, const struct probe_result *control,
                                   const struct probe_result *changed);
/* Runs a request that failed again, at least once, and tells whether it failed every time. */
bool failure_repeats(struct prober *prober, const struct probe_result *failure);
