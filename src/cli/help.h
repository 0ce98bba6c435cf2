#pragma once

#include "util/error.h"

/* Prints the help for the commands that `words` name, or an overview if there are no words. */
bool help_show(struct text_list words, struct error *error);
