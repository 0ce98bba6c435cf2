#pragma once

#include "util/list.h"

/* Leaves the screen, runs this program with `words` under sudo, and comes back. False where there is no sudo.
 */
bool sudo_run(struct text_list words, int *status);
