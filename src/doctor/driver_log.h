/* Reads a cause from what a failing driver said. profiles/errors.ini has the texts. */
#pragma once

#include "doctor/observations.h"

/* Adds the cause to the finding's message and evidence, and returns the remedy. NULL if no cause is known. */
const char *explain_by_log(const struct machine *machine, const struct icd *icd,
                           const struct probe_result *result, struct finding *finding);
