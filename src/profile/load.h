/* Builds the catalog from files, leaving out those that are not valid. */
#pragma once

#include "profile/catalog.h"

/* Generated from profiles/ by the build. Ends in a file with no name. */
extern const struct profile_file builtin_profile_files[];

/* The built-in files, then `more`. A later record replaces one with the same id.
 * The built-in files are validated by a test, not at every start. */
struct catalog *catalog_load(struct profile_file_list more);
