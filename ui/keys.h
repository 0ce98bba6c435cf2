/* One table drives the keys, the footer and the help. */
#pragma once

#include "ui/screen.h"

struct hint {
    const char *label, *text;
    int key;
};

void keys_dispatch(struct ui *ui, int key);
/* What applies now (struct hint), the most useful first. */
struct list keys_hints(struct ui *ui);
struct list keys_help(void);
