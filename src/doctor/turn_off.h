/* The one place that decides whether `fix` may turn a driver off. docs/safety.md gives the rules. */
#pragma once

#include "doctor/outside_causes.h"

/* Why a rule would turn an ICD off. */
enum ground {
    GROUND_DEAD_FILE, /* the file names nothing, is no ICD, or is a duplicate */
    GROUND_HARMFUL,   /* the driver crashes, hangs, computes wrongly or breaks other drivers */
    GROUND_FAILING,   /* the driver does not load, or refuses to work */
    GROUND_UNWANTED,  /* the driver does no harm, and goes only if the user names the finding */
};

/* Makes turning `victims` off the finding's remedy, if that is allowed. Otherwise the finding says why they
 * stay on, or is rewritten because the fault is the user's or the moment's. */
bool turn_off_offer(const struct observations *seen, struct finding *finding, enum ground ground,
                    struct icd_list victims, struct fault fault);
