/* Finds libraries by ld.so's rules. */
#pragma once

#include "machine/machine.h"

/* The libraries that one needs, directly or through others. */
struct dependencies {
    struct text_list found;   /* paths, the library's own first */
    struct text_list missing; /* names */
};

/* What dlopen(name) would open, or NULL. */
const char *library_find(const struct machine *machine, const char *name);
/* The same for a caller with an RPATH, which beats LD_LIBRARY_PATH, or a RUNPATH, which does not. */
const char *library_find_along(const struct machine *machine, const char *name, struct text_list rpath,
                               struct text_list runpath);
/* What a 32-bit program with this run path would open, or NULL. */
const char *library_find_32_bit(const struct machine *machine, const char *name, struct text_list run_path);
/* Every file that it could open for a bare name, best first and each once. */
struct text_list library_candidates(const struct machine *machine, const char *name);
/* Through the whole chain. */
struct dependencies library_dependencies(const struct machine *machine, const char *path);
/* The library names that lead to another file in `after` than in `before`. */
struct library_move_list libraries_moved(const struct machine *before, const struct machine *after);
/* The directories of LD_LIBRARY_PATH. */
struct text_list library_search_path(const struct machine *machine);
/* Whether LD_LIBRARY_PATH brings only the files that ld.so finds without it, as in CUDA's images. */
bool library_path_is_idle(const struct machine *machine);
