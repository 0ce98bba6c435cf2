/* Which libraries a program gets that has no run path and no libraries of its own. */
#pragma once

#include "machine/ldso/process_image.h"

/* The libraries that one library needs, directly or through others. */
struct dependencies {
    struct text_list found;   /* paths, the library's own first */
    struct text_list missing; /* names */
};

/* What dlopen(name) would open, or NULL. `name` may be NULL. */
const char *library_find(const struct machine *machine, const char *name);
/* The same in a 32-bit program. */
const char *library_find_32_bit(const struct machine *machine, const char *name);
/* Every file that dlopen could open for a name without a slash, best first and each once. */
struct text_list library_candidates(const struct machine *machine, const char *name);
/* All that ld.so loads with the library at `path`. NULL has none. The lists are lent. */
struct dependencies library_dependencies(const struct machine *machine, const char *path);
/* The library names that lead to another file in `after` than they would with the cache of `before`. */
struct library_move_list libraries_moved(const struct machine *before, const struct machine *after);
/* Whether LD_LIBRARY_PATH brings only the files that ld.so finds without it, as in CUDA's images. */
bool library_path_is_idle(const struct machine *machine);
