/* One driver's share of a run of all drivers together. Where that leaves no question, the driver need not be
 * run alone. */
#pragma once

#include "probe/prober.h"

/* The result that `icd` would have alone, taken from `together`. NULL if a run alone might differ. */
struct probe_result *share_of(const struct probe *together, const struct icd *icd);
/* A side task, which reads the libraries that share_of will ask about. */
void share_read_ahead(void *machine);
