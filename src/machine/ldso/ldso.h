/* What only this machine's ld.so knows: the values of $LIB and $PLATFORM, and the CPU's glibc-hwcaps folders.
 */
#pragma once

#include "util/list.h"

#define HWCAPS_DIRECTORY "glibc-hwcaps"

/* The subfolders of glibc-hwcaps that ld.so searches on this CPU, best first. */
struct text_list ldso_hwcaps(void);
/* `path` with $ORIGIN, $LIB and $PLATFORM filled in, as ld.so does in run paths and LD_LIBRARY_PATH. */
const char *ldso_expand(const char *path, const char *origin);
