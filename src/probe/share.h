/* One driver's share of a run of all drivers together. Where that leaves no question, the driver need not be
 * run alone. */
#pragma once

#include "probe/prober.h"

/* What `together` shows that `icd` does, as the result of a run alone. NULL if a run alone might show
 * something else. */
struct probe_result *share_of(const struct probe *together, const struct icd *icd);
/* A side task, which reads the libraries that share_of will ask about. */
void share_read_ahead(void *machine);
