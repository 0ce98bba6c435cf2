/* Everything in profiles/, and in the user's own files. */
#pragma once

#include "profile/parse.h"

struct catalog {
    struct record_list records[RECORD_KINDS]; /* sorted by id */
    struct profile_problem_list problems;     /* one for each file that was skipped */
    struct text_list variables;               /* globs for every driver and loader variable */
};

/* Generated from profiles/ by the build. Ends in a file with no name. */
extern const struct profile_file builtin_profile_files[];

/* The built-in files, then `more`. A later record replaces one with the same id.
 * The built-in files are validated by a test, not at every start. */
struct catalog *catalog_load(struct profile_file_list more);
const struct record *catalog_find(const struct catalog *catalog, enum record_kind kind, const char *id);
const struct record *catalog_system(const struct catalog *catalog);
/* Whether drivers or loaders read this variable, so that oclctl may set it. */
bool catalog_knows_variable(const struct catalog *catalog, const char *name);
bool catalog_is_list_variable(const struct catalog *catalog, const char *name);
/* Those, and ld.so's own. */
bool catalog_variable_matters(const struct catalog *catalog, const char *name);
/* The text of the section [error ID] that `output` contains, or NULL. */
const char *catalog_error_in(const struct catalog *catalog, const char *id, const char *output);
