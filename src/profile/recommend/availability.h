/* Whether one version of a stack serves a GPU, and where this distro gets one that suits a profile. */
#pragma once

#include "profile/recommend/ships.h"

/* How a stack is to be had on one distro. */
struct availability {
    const struct shipment *shipment; /* NULL where the profile names the packages, or none will do */
    struct text_list packages;
    const char *obstacle; /* why the distro's own package will not do, or NULL */
};

/* The least version that the facts' GPU needs, if the facts' version is below it. Otherwise NULL. */
const char *stack_unmet_minimum(const struct catalog *catalog, const struct condition_facts *facts,
                                const struct record *stack);
/* Whether the facts' version no longer serves its GPU, or no version ever did. */
bool stack_has_dropped(const struct catalog *catalog, const struct condition_facts *facts,
                       const struct record *stack);
/* A phrase that says the version is too old for the GPU or has dropped it. NULL if neither is so. */
const char *stack_version_problem(const struct catalog *catalog, const struct condition_facts *facts,
                                  const struct record *stack);
/* How this distro can get the profile's stack in a version that suits the profile and the facts' GPU. */
struct availability availability_find(const struct catalog *catalog, const struct condition_facts *facts,
                                      const struct record *profile);
