/* How the machines of two reports differ. */
#pragma once

#include "document/diff.h"
#include "profile/catalog.h"
#include "util/error.h"

/* `theirs` takes the place of the last good state. What either report lacks is no difference. NULL after an
 * error. */
struct diff_doc *reports_compare(const struct catalog *catalog, json_t *theirs, json_t *ours,
                                 struct error *error);
