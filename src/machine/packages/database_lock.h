/* The locks with which a package manager keeps others from its database. */
#pragma once

#include "machine/packages/manager.h"
#include "util/error.h"

/* Fails if another program is seen to have locked the manager's database on this system. */
bool database_is_free(const struct package_manager *manager, struct error *error);
/* Takes the lock on `path` without waiting. Returns a descriptor whose closing releases it, or -1. */
int database_lock_take(const struct tree *tree, const char *path, struct error *error);
