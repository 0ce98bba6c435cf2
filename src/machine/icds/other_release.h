/* Vendors put the release into a path, as in /opt/rocm-6.4.1/lib, so a path from one machine may be absent
 * on its twin. */
#pragma once

#include "machine/machine.h"

/* A path that exists and differs only in such numbers: of the release that an ICD uses, else of the newest.
 * NULL if there is none. */
const char *path_in_other_release(const struct machine *machine, const char *path);
/* Whether the path is a directory with no library in it, as a removed release leaves behind. */
bool path_is_leftover(const struct tree *tree, const char *path);
