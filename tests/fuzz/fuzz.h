/* What the fuzz targets share. Each defines fuzz_one, and states what must hold with HOLDS. */
#pragma once

#include "machine/machine.h"
#include "util/mem.h"

#include <jansson.h>
#include <string.h>

#define HOLDS(condition) ((condition) ? (void)0 : fuzz_broken(#condition, __FILE__, __LINE__))

/* `data` has a NUL after it, as everything that oclctl reads has. */
void fuzz_one(const char *data, size_t size);

_Noreturn void fuzz_broken(const char *condition, const char *file, int line);
/* The built-in data, loaded once. */
const struct catalog *fuzz_catalog(void);
/* A tree that exists only in memory, and holds this one file. */
struct tree fuzz_tree(const char *path, const char *data, size_t size);
/* What `undo` makes of `path`, which went from `before` to `after`, once someone has appended `line`. */
const char *fuzz_undone(const struct tree *before, const struct tree *after, const char *path,
                        const char *line);
/* It can be written as JSON, and read back the same. */
void fuzz_check_json(const json_t *document);
