/* The [supports] table: which versions of a stack serve which GPU. */
#pragma once

#include "profile/model.h"

/* The rows for this GPU, of one stack or of all (NULL). */
struct record_list supports_for(const struct catalog *catalog, const struct gpu_model *model,
                                const struct record *stack);
/* Whether the row is about this version, in a build with these tags. A NULL version meets no bound. */
bool support_holds(const struct record *support, const char *version, struct text_list builds);
/* The row with the oldest version, or NULL if there are no rows. */
const struct record *support_oldest(struct record_list supports);
/* The version that the first of them needs, if `version` is older than they all allow. Otherwise NULL. */
const char *supports_unmet_minimum(struct record_list supports, const char *version);
