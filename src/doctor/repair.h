/* Searches by experiment for the steps that make one ICD work. */
#pragma once

#include "machine/search.h"
#include "plan/predict.h"
#include "probe/survey.h"

struct repairer {
    struct prober *prober; /* NULL under --root: only what files tell is judged */
    bool will_act;         /* the findings are for `fix`, so a hang is worth a second timeout */
    struct search search;
    struct list hints; /* assignments from the caller's shell, which may be what a driver lacks */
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

struct cure {
    struct list steps; /* none when the goal is already met */
    const struct machine *machine;
    const struct probe_result *result;
};

/* The ICD alone. With no prober it is load-failed or has no devices, by its files. */
const struct probe_result *repair_observe(const struct repairer *repairer, const struct machine *machine,
                                          const struct icd *icd);
/* Takes the steps `first`, then as few more as it can. NULL when nothing reaches the goal. */
const struct cure *repair(struct repairer *repairer, const struct machine *machine, const char *file,
                          struct list first, struct goal goal);
/* Turns the ICD on, and gets it as many GPUs as it can have, or else any device. */
const struct cure *repair_fully(struct repairer *repairer, const struct machine *machine, const char *file);
