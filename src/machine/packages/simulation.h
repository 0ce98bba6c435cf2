/* Asks a package manager what it offers, and what an install would do. All of it goes by the indexes that are
 * on disk, so it needs no root and no network, and changes nothing. */
#pragma once

#include "machine/packages/manager.h"
#include "util/error.h"

/* Whether any repository's index has been fetched. Until then, "not offered" means nothing. */
bool manager_has_indexes(const struct package_manager *manager);
/* "NAME=VERSION", without epoch or revision, for those of `packages` that a configured repository offers. */
struct text_list manager_offers(const struct package_manager *manager, struct text_list packages);
/* Leaves out packages that are only recommended, as the install does. Fails, naming the cause, if the install
 * cannot work, as with an unknown package, or a locked or half-configured database. */
bool manager_simulate(const struct package_manager *manager, struct text_list packages,
                      struct simulation *simulation, struct error *error);
/* The same for a dry run, which does not fail because another program is installing, but gets a `doubt`. */
bool manager_preview(const struct package_manager *manager, struct text_list packages,
                     struct simulation *simulation, struct error *error);
