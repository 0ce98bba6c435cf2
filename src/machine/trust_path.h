/* Whether someone other than root could swap the file at a path. */
#pragma once

#include "util/tree.h"

/* Says which file, directory or link on the way to `path` is not root's alone. NULL when none is. */
const char *trust_path_problem(const struct tree *tree, const char *path);
