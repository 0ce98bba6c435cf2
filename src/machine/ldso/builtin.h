/* What is built into ld.so: its default directories, $LIB and $PLATFORM, and the CPU's glibc-hwcaps. */
#pragma once

#include "util/list.h"

#define HWCAPS_DIRECTORY "glibc-hwcaps"

/* The directories that ld.so searches last, without being told. */
struct text_list ldso_directories(void);
/* The same for the 32-bit ld.so of a 64-bit system, on any distro. */
struct text_list ldso_directories_32_bit(void);
/* The subfolders of glibc-hwcaps that ld.so searches on this CPU, best first. */
struct text_list ldso_hwcaps(void);
/* `path` with $ORIGIN, $LIB and $PLATFORM filled in, as ld.so does in run paths and LD_LIBRARY_PATH. */
const char *ldso_expand(const char *path, const char *origin);
