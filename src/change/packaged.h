/* What a package manager has made of an .icd file while it was off. */
#pragma once

#include "util/tree.h"

/* For a file that has just been turned on. */
void packaged_remarks(const struct tree *tree, const char *path, struct list *notes, struct list *advice);
