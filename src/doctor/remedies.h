/* The things worth trying on an ICD that does not work. */
#pragma once

#include "doctor/repair.h"

struct starting_point {
    struct doctor *doctor;
    const struct machine *machine;
    const struct icd *icd;
    const struct probe_result *result;
    struct goal goal;
};

/* Steps that are tried together. */
struct remedy {
    struct step_list steps;
};
LIST_TYPE(remedy_list, const struct remedy);

/* What is worth trying from there, the least intrusive first. */
struct remedy_list remedies_to_try(const struct starting_point *point);
/* Whether the view's user is kept from reading the .icd file. */
bool icd_is_unreadable(const struct doctor *doctor, const struct machine *machine, const struct icd *icd);
