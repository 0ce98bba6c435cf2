#pragma once

#include "util/list.h"

/* For the commands that `words` name, or an overview if they name none. */
void help_show(struct list words);
