/* What the tables recommend for this machine's GPUs, corrected by its package manager where that matters. */
#pragma once

#include "machine/installed.h"
#include "machine/packages/package_database.h"
#include "profile/recommend/steps.h"

/* The query for a GPU, or for the CPU (NULL), with no question to the package manager. */
struct recommend_query recommended_by_tables(const struct machine *machine, const struct match_host *host,
                                             const struct gpu *gpu);
/* The same, with its offers where they may change the answer: the tables lack the release, or would have the
 * user add a repository or go back to an older version, or a library has to match a loaded module. */
struct recommend_query recommended_query(const struct machine *machine, const struct match_host *host,
                                         const struct gpu *gpu);
/* The same, for a caller that has the package manager's `offers`. */
struct recommend_query recommended_query_given(const struct machine *machine, const struct match_host *host,
                                               const struct gpu *gpu, struct text_list offers);
/* What it offers of the stacks' packages, as "NAME=VERSION". */
struct text_list recommended_offers(const struct machine *machine, const struct package_manager *manager);
/* The stacks that are known to serve it, best first: by the tables, then by the profiles. */
struct record_list recommended_stacks(const struct machine *machine, const struct match_host *host,
                                      const struct gpu *gpu);
