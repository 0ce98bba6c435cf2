/* Finds libraries by ld.so's rules. */
#pragma once

#include "machine/machine.h"

/* A name that would lead somewhere else: a new one has no `from`, a lost one no `to`. */
struct library_move {
    const char *name, *from, *to;
};

struct dependencies {
    struct list found;   /* paths, the library's own first */
    struct list missing; /* names */
};

/* What dlopen(name) would open, or NULL. */
const char *library_find(const struct machine *machine, const char *name);
/* Every file that it could open for a bare name, best first and each once. */
struct list library_candidates(const struct machine *machine, const char *name);
/* Through the whole chain. */
struct dependencies library_dependencies(const struct machine *machine, const char *path);
struct list library_moves(const struct machine *before, const struct machine *after);
/* The directories of LD_LIBRARY_PATH. */
struct list library_search_path(const struct machine *machine);
