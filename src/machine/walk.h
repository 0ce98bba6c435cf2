/* A bounded walk of the disk. */
#pragma once

#include "util/tree.h"

enum { WALK_DEPTH_MAX = 7, WALK_ENTRIES_MAX = 150000 };

/* Every "lib*.so*" under `roots`. It goes level by level, so that the bound costs only the deepest files. */
struct list walk_for_libraries(const struct tree *tree, struct list roots);
