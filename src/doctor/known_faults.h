/* Holds the test's results against the known-bad profiles. Files can tell that a profile is about this
 * machine. Only the test can tell that its fault is the one at hand. */
#pragma once

#include "doctor/observations.h"

/* The known-bad profile that describes this GPU and ICD, and has a `sign` that the test showed; or NULL. With
 * `but_for_version`, a profile that would describe them if the stack's unknown version were in its range. */
const struct match *known_bad_shown(const struct observations *seen, const struct icd *icd,
                                    const struct gpu *gpu, bool but_for_version);
/* Adds the profile's symptom and first source to the evidence. */
void finding_cite_profile(struct finding *finding, const struct record *profile);
