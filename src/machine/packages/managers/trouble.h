/* Why a package manager fails, and the way out. */
#pragma once

#include "machine/packages/manager.h"
#include "util/detached.h"

enum trouble {
    TROUBLE_LOCKED,
    TROUBLE_LOCK_SIGN,
    TROUBLE_UNFINISHED,
    TROUBLE_DAMAGED,
    TROUBLE_NO_INDEXES,
    TROUBLE_UNKNOWN_PACKAGE,
    TROUBLE_UNREACHABLE,
    TROUBLE_STALE_INDEXES,
    TROUBLE_UNTRUSTED,
    TROUBLE_LICENCE,
    TROUBLE_REMOVAL,
    TROUBLE_KERNEL,
    TROUBLE_UNSOLVABLE,
    TROUBLE_FILE_CONFLICT,
    TROUBLE_NO_ROOM,
    TROUBLE_PACKAGE_FAILED,
};

/* A line of output that shows a trouble. A table of them ends in a zeroed row. */
struct symptom {
    const char *glob;
    enum trouble trouble;
};

/* Sets the error and returns false. `evidence` may be NULL. `packages` are for the command that it suggests.
 */
bool trouble_report(const struct package_manager *manager, enum trouble trouble, const char *evidence,
                    struct text_list packages, struct error *error);
/* The same for a failure that shows no symptom. */
bool trouble_report_unknown(const struct package_manager *manager, const char *program,
                            const struct ending *ending, struct text_list packages, struct error *error);
/* Fails if the output shows a symptom. */
bool trouble_check(const struct package_manager *manager, const struct ending *ending,
                   struct text_list packages, struct error *error);
