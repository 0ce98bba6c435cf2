#pragma once

#include "util/error.h"

/* For the commands that `words` name, or an overview if there are no words. */
bool help_show(struct list words, struct error *error);
