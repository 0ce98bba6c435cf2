/* Profile files on disk. */
#pragma once

#include "profile/catalog.h"
#include "profile/load.h"
#include "util/tree.h"

#define SYSTEM_PROFILES "/etc/oclctl/profiles"

/* Where the caller's own profiles live. Root's is never taken from a variable that sudo may have let through.
 */
const char *user_profile_directory(void);
/* The built-in data, then SYSTEM_PROFILES, then the caller's, then `extra_file` if it is not NULL. */
const struct catalog *user_catalog_load(const char *root, const char *extra_file);
