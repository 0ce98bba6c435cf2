/* Asks the distro's package manager what it offers, and what an install would do. Changes nothing. */
#pragma once

#include "util/error.h"

struct package_manager;

/* The one that `program` ("apt", "dnf", "pacman" or "zypper") stands for. NULL if it is not on this system.
 */
const struct package_manager *manager_find(const char *program);

/* "NAME=VERSION" for those of `packages` that a configured repository offers, without epoch or revision.
 * Reads the indexes that are on disk: it needs no root and no network. */
struct text_list manager_offers(const struct package_manager *manager, struct text_list packages);

/* Whether there are indexes on disk at all. Without them, "not offered" means nothing. */
bool manager_has_indexes(const struct package_manager *manager);

/* What an install would do. The lists hold "NAME VERSION", or a name alone. */
struct simulation {
    struct text_list installs; /* with dependencies and upgrades */
    struct text_list removals;
    /* Those of `installs` that are a kernel or its modules. install_packages refuses to bring any. */
    struct text_list kernel_packages;
    const char *doubt; /* unless NULL, why the lists may be incomplete, as a sentence */
};

/* Goes by the indexes on disk, and leaves out what is only recommended, as the install does. Fails, naming
 * the cause, if the install cannot work: an unknown package, a locked or half-configured database. */
bool manager_simulate(const struct package_manager *manager, struct text_list packages,
                      struct simulation *simulation, struct error *error);
/* The same for a dry run, which another program's use of the database gives only a `doubt`. */
bool manager_preview(const struct package_manager *manager, struct text_list packages,
                     struct simulation *simulation, struct error *error);

/* The command that would remove them, for a person to run, quoted for the shell. */
const char *manager_removal_command(const struct package_manager *manager, struct text_list packages);
/* The one that would install them. */
const char *manager_install_command(const struct package_manager *manager, struct text_list packages);
