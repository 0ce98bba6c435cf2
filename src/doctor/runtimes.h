/* What the profiles say about a GPU that nothing serves. */
#pragma once

#include "doctor/observations.h"

/* Advises the packages of the best profile that this distro can meet, leaving out the stack `except`. */
void advise_runtime(const struct observations *seen, struct finding *finding, const struct gpu *gpu,
                    const struct record *except);
/* The known-bad profile that describes this GPU as it is, or NULL. */
const struct match *known_bad_for(const struct observations *seen, const struct gpu *gpu);
