/* Questions to the database of installed packages: dpkg's, pacman's or rpm's. */
#pragma once

#include "machine/machine.h"

/* Starts to ask for the versions of `packages`, or of all. Its `program` is NULL where there is no database.
 */
struct process database_ask_versions(const struct machine *machine, struct text_list packages);
/* Waits for the answer: "NAME=VERSION" for each that is installed, with its epoch and revision. */
struct text_list database_take_versions(struct process query);
/* "PATH=PACKAGE" for those of `paths` that a package owns. */
struct text_list database_owners(const struct machine *machine, struct text_list paths);
/* The file or folder that changes with every install, or NULL. */
const char *database_file(const struct machine *machine);
/* The command that keeps it: "apt", "dnf", "pacman" or "zypper". NULL where there is no database. */
const char *database_installer(const struct machine *machine);
