/* Searches by experiment for the steps that make one ICD work. */
#pragma once

#include "doctor/remedies.h"

/* Steps that reach a goal, the machine that they make, and the ICD's result on it. */
struct repair {
    struct step_list steps; /* none when the goal is already met */
    const struct machine *machine;
    const struct probe_result *result;
};

/* Tests the ICD alone. Under --root only its files are checked, which gives a load failure or no devices. */
const struct probe_result *repair_try_icd(const struct doctor *doctor, const struct machine *machine,
                                          const struct icd *icd);
/* Takes the steps `first`, then the fewest more that bring the ICD `file` to the goal. NULL if none do. */
const struct repair *repair_find(struct doctor *doctor, const struct machine *machine, const char *file,
                                 struct step_list first, struct goal goal);
/* Turns the ICD on, and gets it as many GPUs as it can have, or else any device. */
const struct repair *repair_fully(struct doctor *doctor, const struct machine *machine, const char *file);
/* Turns the ICD on, with only what its files need in order to load. For a driver that nothing makes work: its
 * test then shows its own fault, and not a missing path. */
const struct repair *repair_files(const struct doctor *doctor, const struct machine *machine,
                                  const char *file);
/* As repair_fully, for a driver that no file names. The first step registers it. */
const struct repair *repair_unregistered(struct doctor *doctor, const struct machine *machine,
                                         const struct found_driver *driver);
