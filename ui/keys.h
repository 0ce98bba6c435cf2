/* One table drives the keys, the footer and the help. */
#pragma once

#include "ui/screen.h"

/* A key and what it does, in the footer. */
struct hint {
    const char *label, *text;
    int key;
};
LIST_TYPE(hint_list, const struct hint);

/* Does what the key means in the present state. */
void keys_dispatch(struct ui *ui, int key);
/* What applies now, the most useful first. */
struct hint_list keys_hints(struct ui *ui);
/* The help page. */
struct line_list keys_help(void);
