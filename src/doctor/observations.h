/* One look at one machine: what the rules share, and how they report. */
#pragma once

#include "doctor/finding.h"
#include "doctor/repair.h"
#include "doctor/verdict.h"
#include "machine/installed.h"

struct observations {
    struct doctor *doctor;
    const struct view *view;
    const struct machine *machine;    /* without the driver and loader variables of the caller's shell */
    const struct machine *with_shell; /* NULL when the shell has none */
    const struct match_host *host;
    /* With the groups of the GPUs' nodes where root can lend them, and as the user is. NULL under --root. */
    const struct test *test, *own_test;
    struct device_list working; /* those that pass alone or together */
    struct finding_list findings;
    struct verdict verdict;
    struct gpu_list
        failing; /* the GPUs whose driver fails and stays on: another driver may still be found for them */
    struct icd_list explained_icds;
    struct gpu_list explained; /* the GPUs and ICDs whose trouble already has its finding */
};

PRINTF_LIKE(5)
struct finding *exam_report(struct observations *seen, enum finding_id id, enum severity severity,
                            const char *subject, const char *format, ...);
/* About a GPU that nothing serves. The message follows the GPU's name. */
PRINTF_LIKE(4)
struct finding *finding_for_gpu(struct observations *seen, enum finding_id id, const struct gpu *gpu,
                                const char *format, ...);
/* Rehearses the steps, and makes them the finding's remedy if they hold. */
bool offer_steps(struct observations *seen, struct finding *finding, struct step_list steps);
bool offer_repair(struct observations *seen, struct finding *finding, const struct repair *repair);
/* The devices' GPUs and ICDs need no finding of their own. */
void finding_cover_devices(struct observations *seen, struct device_list devices);

const struct probe_result *result_alone(const struct observations *seen, const struct icd *icd);
/* Whether a working device is this GPU, or may be. */
bool may_be_served(const struct observations *seen, const struct gpu *gpu);
/* The GPUs that should be served, are not, and have no finding yet. */
struct gpu_list unexplained_gpus(const struct observations *seen);
/* The enabled ICDs that are made for it. */
struct icd_list icds_for_gpu(const struct observations *seen, const struct gpu *gpu);
/* The packages of the best profile that this distro can meet, leaving out the stack `except`. */
void advise_runtime(const struct observations *seen, struct finding *finding, const struct gpu *gpu,
                    const struct record *except);

/* Losing every device, or every GPU, is an error. */
enum severity severity_of_loss(struct device_list lost, struct device_list left);
