/* The loader and the libraries that one program gets, by ld.so's rules. Nothing is loaded. */
#pragma once

#include "machine/machine.h"

/* Where a program differs from one that has only the system's libraries. */
struct linkage {
    const char *loader; /* NULL if it finds none */
    /* Each leads from the system's library, or NULL, to the program's. Empty if none could reach a driver. */
    struct library_move_list bundled;
};

/* The linkage of the executable or library at `path`, which may be NULL. `opened` are the names that it gives
 * to dlopen, in order, unless it links the loader. A library's RPATH stands in for that of the unknown
 * program which opens it: in a conda environment the two are the same. */
struct linkage linkage_read(const struct machine *machine, const char *path, struct text_list opened);
/* The linkage of a process that was seen to map these files. */
struct linkage linkage_seen(const struct machine *machine, struct text_list mapped);
/* For an executable: the first library other than the loader that it needs and would not find, or NULL. */
const char *linkage_missing(const struct machine *machine, const char *path);
/* Whether the file links a loader, directly or through its libraries, or has a loader's name in it. */
bool linkage_mentions_opencl(const struct machine *machine, const char *path);
/* Whether the only loader that its file names is libOpenCL.so, and there is none. */
bool linkage_may_lack_link(const struct machine *machine, const char *path);
