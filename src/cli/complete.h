/* What the scripts in packaging/completion ask for, so that they need no copy of the tables. */
#pragma once

#include "util/list.h"

#define COMPLETE_REQUEST "__complete"

/* `words` is the command line up to the cursor, the program's name first and the unfinished word last.
 * Prints "words", "files", "directories" or "users", and then one candidate a line: WORD, a tab, a summary.
 */
void complete_show(struct text_list words);
