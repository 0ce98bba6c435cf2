/* What the tables recommend for this machine's GPUs, corrected by its package manager where that matters. */
#pragma once

#include "machine/installed.h"
#include "profile/recommend/describe.h"

/* The query for a GPU, or for the CPU (NULL), with no question to the package manager. */
struct recommend_query recommended_by_tables(const struct machine *machine, const struct match_host *host,
                                             const struct gpu *gpu);
/* The same, with the manager's offers where they may change the answer: the tables lack the release, would
 * have the user add a repository or go back to an older version, or a library must match a loaded module. */
struct recommend_query recommended_query(const struct machine *machine, const struct match_host *host,
                                         const struct gpu *gpu);
/* The same, for a caller that has the package manager's `offers`. */
struct recommend_query recommended_query_given(const struct machine *machine, const struct match_host *host,
                                               const struct gpu *gpu, struct text_list offers);
/* What the distro's package manager offers of the stacks' packages, as "NAME=VERSION". */
struct text_list recommended_offers(const struct machine *machine);
/* The stacks that are known to serve the GPU, best first: by the tables, then by the profiles. */
struct record_list recommended_stacks(const struct machine *machine, const struct match_host *host,
                                      const struct gpu *gpu);
