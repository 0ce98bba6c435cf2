/* What the package database says of installed versions. */
#pragma once

#include "machine/machine.h"

/* Starts the package manager's query, so that it runs beside other work. packages_version must follow. */
void packages_ask(const struct machine *machine);
/* The installed version of a stack's or a known program's package, without epoch or revision. NULL if
 * unknown. */
const char *packages_version(const struct machine *machine, const char *package);
