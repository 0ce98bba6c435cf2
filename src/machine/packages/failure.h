/* Says why a package manager has failed, and what the user can do about it. Each function sets the error and
 * returns false, unless it says otherwise. `packages` are for the command that the error may suggest. */
#pragma once

#include "machine/packages/manager.h"
#include "util/detached.h"

/* `evidence`, which may be NULL, is quoted after the cause. */
bool failure_report(const struct package_manager *manager, enum package_failure failure, const char *evidence,
                    struct text_list packages, struct error *error);
/* For a run whose output shows no symptom: quotes its last line. */
bool failure_report_unknown(const struct package_manager *manager, const char *program,
                            const struct ending *ending, struct text_list packages, struct error *error);
/* Returns true if the output shows none of the manager's symptoms. */
bool failure_check(const struct package_manager *manager, const struct ending *ending,
                   struct text_list packages, struct error *error);
