/* Which versions of a stack serve a GPU, and where this distro gets one that does. */
#pragma once

#include "profile/condition.h"

/* How a stack is to be had on one distro. */
struct availability {
    struct text_list packages; /* none where no known package will do */
    bool from_vendor;          /* they are in a repository that must be added first */
    const char *obstacle;      /* why the distro's own package will not do, or NULL */
};

/* The least version that the facts's GPU needs, if the facts's version is below it. Otherwise NULL.
 */
const char *stack_unmet_minimum(const struct condition_facts *facts, const struct record *stack);
/* Whether the facts's version no longer serves its GPU, or no version ever did. */
bool stack_has_dropped(const struct condition_facts *facts, const struct record *stack);
/* Either of those as a phrase, or NULL. */
const char *stack_version_problem(const struct condition_facts *facts, const struct record *stack);
/* `profile` may be NULL. */
struct availability availability_find(const struct condition_facts *facts, const struct record *stack,
                                      const struct record *profile);
