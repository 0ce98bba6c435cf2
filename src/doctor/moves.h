/* The things worth trying on an ICD that does not work. */
#pragma once

#include "doctor/repair.h"

struct position {
    struct repairer *repairer;
    const struct machine *machine;
    const struct icd *icd;
    const struct probe_result *result;
    struct goal goal;
};

/* Each is a struct list of steps that belong together. The least intrusive come first. */
struct list moves_from(const struct position *position);
/* Whether the view's user is kept from reading the .icd file. */
bool icd_is_unreadable(const struct repairer *repairer, const struct machine *machine, const struct icd *icd);
