/* One look at one machine: what the rules share, and how they report. */
#pragma once

#include "doctor/finding.h"
#include "doctor/repair.h"
#include "doctor/verdict.h"
#include "machine/installed.h"

struct exam {
    struct repairer *repairer;
    const struct view *view;
    const struct machine *machine;    /* without the driver and loader variables of the caller's shell */
    const struct machine *with_shell; /* NULL when the shell has none */
    const struct match_host *host;
    /* With the groups of the GPUs' nodes where root can lend them, and as the user is. NULL under --root. */
    const struct survey *survey, *own_survey;
    struct list working;  /* struct device: those that pass alone or together */
    struct list findings; /* struct finding */
    struct verdict verdict;
    struct list
        failing; /* the GPUs whose driver fails and stays on: another driver may still be found for them */
    struct list explained; /* the GPUs and ICDs whose trouble already has its finding */
};

PRINTF_LIKE(5)
struct finding *exam_report(struct exam *exam, enum finding_id id, enum severity severity,
                            const char *subject, const char *format, ...);
/* About a GPU that nothing serves. The message follows the GPU's name. */
PRINTF_LIKE(4)
struct finding *exam_report_gpu(struct exam *exam, enum finding_id id, const struct gpu *gpu,
                                const char *format, ...);
/* Rehearses the steps, and makes them the finding's remedy if they hold. */
bool exam_offer(struct exam *exam, struct finding *finding, struct list steps);
bool exam_offer_cure(struct exam *exam, struct finding *finding, const struct cure *cure);
/* The devices' GPUs and ICDs need no finding of their own. */
void exam_explain_devices(struct exam *exam, struct list devices);

const struct probe_result *exam_result(const struct exam *exam, const struct icd *icd);
/* Whether a working device is this GPU, or may be. */
bool exam_may_serve(const struct exam *exam, const struct gpu *gpu);
/* The GPUs that should be served, are not, and have no finding yet. */
struct list exam_open_gpus(const struct exam *exam);
/* The enabled ICDs that are made for it. */
struct list exam_icds_for(const struct exam *exam, const struct gpu *gpu);
/* The packages of the best profile that this distro can meet, leaving out the stack `except`. */
void exam_advise_runtime(const struct exam *exam, struct finding *finding, const struct gpu *gpu,
                         const struct record *except);

/* Losing every device, or every GPU, is an error. */
enum severity severity_of_loss(struct list lost, struct list left);
