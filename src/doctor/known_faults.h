/* Holds the test's results against the known-bad profiles. Files can tell that a profile is about this
 * machine. Only the test can tell that its fault is the one at hand. */
#pragma once

#include "doctor/observations.h"

/* The known-bad profile that describes this GPU and ICD, and has a `sign` that the test showed. Or NULL. */
const struct match *known_bad_shown(const struct observations *seen, const struct icd *icd,
                                    const struct gpu *gpu);
/* The same for one that would describe them if the stack's version, which is unknown, were in its range. */
const struct match *known_bad_but_for_version(const struct observations *seen, const struct icd *icd,
                                              const struct gpu *gpu);
/* Adds the profile's symptom and first source to the evidence. */
void finding_cite_profile(struct finding *finding, const struct record *profile);
