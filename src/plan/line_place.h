/* Where a removed line belongs in a file that has been edited since. Its place decides which library or value
 * wins. */
#pragma once

#include "util/list.h"

/* What a line is recognised by: the variable that it sets, or all of a line without "=". */
const char *line_key(const char *line);
/* The index in `now` for the line that was at `index` in `then`. */
size_t line_place(struct text_list then, size_t index, struct text_list now);
