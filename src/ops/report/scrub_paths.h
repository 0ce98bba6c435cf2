/* Takes the names of people and projects out of the paths in a text. */
#pragma once

#include <stdbool.h>

#define SCRUBBED_USER "USER"

/* Whether a folder's name is known to tell nothing. `among_vendors`: it is under /opt or /usr/local. */
typedef bool folder_test(const char *name, bool among_vendors, const void *context);

/* Outside the system's own directories, a folder's name stays only if `is_harmless` says so, and a file's if
 * it is also a library's or a settings file's. The others become DIR, or USER where homes are kept. */
const char *scrub_paths(const char *text, folder_test *is_harmless, const void *context);
