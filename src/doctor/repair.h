/* Searches by experiment for the steps that make one ICD work. */
#pragma once

#include "machine/search.h"
#include "plan/predict.h"
#include "probe/test.h"

struct doctor {
    struct prober *prober; /* NULL under --root: only what files tell is judged */
    bool will_act;         /* the findings are for `fix`, so a hang is worth a second timeout */
    struct search search;
    struct text_list hints; /* assignments from the caller's shell, which may be what a driver lacks */
};

enum goal_kind {
    GOAL_LOADS,  /* it loads and does no harm, whether or not a device passes */
    GOAL_DEVICE, /* some device passes */
    GOAL_ANY,    /* the same, and a GPU driver's software device will do */
    GOAL_GPU,
};

struct goal {
    enum goal_kind kind;
    const struct gpu *gpu;
};

struct repair {
    struct step_list steps; /* none when the goal is already met */
    const struct machine *machine;
    const struct probe_result *result;
};

/* The ICD alone. With no prober it is load-failed or has no devices, by its files. */
const struct probe_result *repair_try_icd(const struct doctor *doctor, const struct machine *machine,
                                          const struct icd *icd);
/* Takes the steps `first`, then as few more as it can. NULL when nothing reaches the goal. */
const struct repair *repair_find(struct doctor *doctor, const struct machine *machine, const char *file,
                                 struct step_list first, struct goal goal);
/* Turns the ICD on, and gets it as many GPUs as it can have, or else any device. */
const struct repair *repair_fully(struct doctor *doctor, const struct machine *machine, const char *file);
