/* All that a rule may look at. Only the caches of experiments and of the search for drivers grow as it looks.
 */
#pragma once

#include "doctor/finding.h"
#include "doctor/repair.h"
#include "machine/installed.h"

/* A machine, how its drivers did in the test, and what has been found so far. */
struct observations {
    struct doctor *doctor; /* runs the experiments */
    const struct view *view;
    const struct machine *machine;    /* without the driver and loader variables of the caller's shell */
    const struct machine *with_shell; /* NULL when the shell has none */
    const struct match_host *host;
    struct found_driver_list usual_drivers; /* registered or not */
    /* With the groups of the GPUs' nodes where root can lend them, and as the user is. NULL under --root. */
    const struct test *test, *own_test;
    struct device_list working;  /* those that pass alone or together */
    struct finding_list earlier; /* from the rules that take precedence */
};

/* What the ICD did by itself. Under --root, what its files let one expect. */
const struct probe_result *result_alone(const struct observations *seen, const struct icd *icd);
/* Whether a working device is this GPU, or may be. */
bool may_be_served(const struct observations *seen, const struct gpu *gpu);
/* Whether it should be served, is not, and no earlier finding explains why. */
bool gpu_is_open(const struct observations *seen, const struct gpu *gpu);
/* Whether an earlier finding with this id is about it. */
bool gpu_has_finding(const struct observations *seen, const struct gpu *gpu, enum finding_id id);
/* Whether an earlier finding says how a driver fails on it, so that only another driver is left to find. */
bool gpu_is_failing(const struct observations *seen, const struct gpu *gpu);
/* Whether an earlier finding explains it. */
bool icd_is_explained(const struct observations *seen, const struct icd *icd);
/* Whether its stack's data say that it cannot serve the GPU: not in this version, or not as the GPU is set
 * up. */
bool icd_is_ruled_out(const struct observations *seen, const struct icd *icd, const struct gpu *gpu);
/* Whether the ICD's stack needs Resizable BAR for this GPU, which has it turned off. */
bool lacks_resizable_bar(const struct condition_facts *facts, const struct icd *icd, const struct gpu *gpu);
/* The enabled ICDs that are made for it. */
struct icd_list icds_for_gpu(const struct observations *seen, const struct gpu *gpu);

/* A finding that explains why nothing serves a GPU. The message follows the GPU's name. */
PRINTF_LIKE(4)
__attribute__((returns_nonnull)) struct finding *finding_for_gpu(const struct observations *seen,
                                                                 enum finding_id id, const struct gpu *gpu,
                                                                 const char *format, ...);
/* Makes the finding explain the devices' GPUs and ICDs. */
void finding_explain_devices(const struct observations *seen, struct finding *finding,
                             struct device_list devices);
/* Makes it explain an ICD whose GPU is out of reach. One that crashes or hangs harms every program, and still
 * gets a finding of its own. */
void finding_explain_idle_icd(const struct observations *seen, struct finding *finding,
                              const struct icd *icd);
/* Losing every device, or every GPU, is an error. */
enum severity severity_of_loss(struct device_list lost, struct device_list left);
