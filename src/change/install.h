/* Has the distro's package manager install packages. Needs root. */
#pragma once

#include "machine/packages/manager.h"
#include "util/error.h"

/* Fetches the indexes of the configured repositories, where that is safe by itself. An interruption stops
 * it. One dead repository is enough to fail it, so the indexes on disk may still do for an install. */
bool install_refresh(const struct package_manager *manager, int output, struct error *error);

/* One install. */
struct install_request {
    struct text_list packages;
    bool may_remove; /* otherwise the package manager is told to give up rather than remove anything */
    int output;      /* the descriptor that gets the package manager's own output as it comes, or -1 */
};

/* Asks no question, and always lets the package manager finish: neither a signal to oclctl nor its death
 * reaches it. `added` gets the names that were not installed before, also after a failure.
 * It does not start once oclctl has been interrupted. */
bool install_packages(const struct package_manager *manager, struct install_request request,
                      struct text_list *added, struct error *error);
