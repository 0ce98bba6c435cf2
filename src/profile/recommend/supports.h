/* The [supports] table: which versions of a stack serve which GPU. */
#pragma once

#include "profile/model.h"

/* The rows for this GPU, of one stack or of all (NULL). */
struct record_list supports_for(const struct catalog *catalog, const struct gpu_model *model,
                                const struct record *stack);
/* Whether the row is about this version, in a build with these tags. A NULL version meets no bound. */
bool support_holds(const struct record *support, const char *version, struct text_list builds);
/* The oldest version that the row allows; "" if any will do, and for NULL. */
const char *support_least_version(const struct record *support);
/* The row with the oldest version, or NULL if there are no rows. */
const struct record *support_oldest(struct record_list supports);
