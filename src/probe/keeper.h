/* Starts a probe child under a keeper: a process that runs no driver code, and so can always clean up. */
#pragma once

#include "machine/view.h"

/* Returns the keeper's id, or -1. The keeper exits with the child's status as a shell reports it.
 * On SIGTERM, or when its parent dies, it kills the child and all that the child started. */
pid_t keeper_start(const struct view *view, struct list argv, struct list environment, int message_fd,
                   int output_fd);
