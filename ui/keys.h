/* One table drives the keys, the footer and the help. */
#pragma once

#include "ui/screen.h"

struct hint {
    const char *label, *text;
    int key;
};
LIST_TYPE(hint_list, const struct hint);

void keys_dispatch(struct ui *ui, int key);
/* What applies now, the most useful first. */
struct hint_list keys_hints(struct ui *ui);
struct line_list keys_help(void);
