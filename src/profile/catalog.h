/* Everything in profiles/, and in the user's own files. */
#pragma once

#include "profile/parse.h"

/* Every record, by kind. */
struct catalog {
    struct record_list records[RECORD_KINDS]; /* sorted by id */
    struct profile_problem_list problems;     /* one for each file that was skipped */
    struct text_list variables;               /* globs for every driver and loader variable */
    bool is_anonymous; /* it is for a report, so nothing read with it may name a private program */
};

/* NULL if there is none, or if `id` is NULL. */
const struct record *catalog_find(const struct catalog *catalog, enum record_kind kind, const char *id);
/* The section [system opencl]. */
const struct record *catalog_system(const struct catalog *catalog);
/* Whether drivers or loaders read this variable, so that oclctl may set it. */
bool catalog_knows_variable(const struct catalog *catalog, const char *name);
/* Whether its value is a list with commas, to which oclctl adds instead of replacing it. */
bool catalog_is_list_variable(const struct catalog *catalog, const char *name);
/* The same, among the variables of one stack, which may be NULL. */
bool stack_has_list_variable(const struct record *stack, const char *name);
/* Whether a driver, the loader or ld.so reads the variable. */
bool catalog_variable_matters(const struct catalog *catalog, const char *name);
/* The text of the section [error ID] that `output` contains, or NULL. */
const char *catalog_error_in(const struct catalog *catalog, const char *id, const char *output);
