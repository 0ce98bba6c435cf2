/* The catalog as a report may quote it. */
#pragma once

#include "profile/catalog.h"

/* A copy in which the user's own profiles still match, but are called private-1, private-2 and so on, and
 * have lost their words and their files' names. The user's own programs are left out. */
const struct catalog *catalog_anonymous(const struct catalog *catalog);
/* The records of a kind that come from the user's own files. */
struct record_list catalog_private(const struct catalog *catalog, enum record_kind kind);
