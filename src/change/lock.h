/* One change at a time. */
#pragma once

#include "document/progress.h"
#include "util/error.h"
#include "util/tree.h"

/* Waits its turn. Returns a descriptor whose closing releases the lock, or -1. */
int lock_take(const struct tree *tree, const struct progress *progress, struct error *error);
