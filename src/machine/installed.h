/* Which stacks are installed, at which versions, as far as files and the package manager tell. */
#pragma once

#include "machine/icds/search.h"
#include "machine/machine.h"

/* The version, without epoch or revision, of a package that a stack or a known program comes in. NULL if it
 * is not installed. The database is asked only once for each reading of the machine. */
const char *installed_package_version(const struct machine *machine, const char *package);
/* The version of the stack whose library is at the resolved path `real`. NULL when nothing tells it. */
const char *installed_version(const struct machine *machine, const struct record *stack, const char *real);
/* What a profile's conditions may ask about this ICD, at its installed version. `gpu` may be NULL. */
struct condition_facts installed_facts(const struct machine *machine, const struct icd *icd,
                                       const struct gpu *gpu);
/* Starts the question to the package database, so that it runs beside other work, if an ICD's version will
 * have to come from there. */
void installed_ask_ahead(const struct machine *machine);
/* The machine as the profile matcher needs it. */
struct match_host *installed_host(const struct machine *machine);
/* The same, for a caller that has search_usual_drivers' answer already. */
struct match_host *installed_host_given(const struct machine *machine,
                                        struct found_driver_list usual_drivers);
/* Every profile for a GPU, or for the CPU (NULL), best first. */
struct match_list installed_matches(const struct match_host *host, const struct gpu *gpu);
