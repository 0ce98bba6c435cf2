/* The present screen's list: its search, and its cursor. */
#pragma once

#include "ui/screens/screens.h"
#include "ui/terminal.h"

/* The screens, in the order of their digit keys. */
extern const struct screen *const screens[SCREENS];

/* The rows that pass the filter. It also settles the cursor on one of them. */
struct row_list screen_rows(struct ui *ui);
/* What stands above the list. */
struct line_list screen_headline(struct ui *ui);
/* NULL if no row can be selected. */
const struct row *screen_selection(struct ui *ui);
/* Moves the cursor by so many rows, up if negative, to the nearest that can be selected. */
void screen_move(struct ui *ui, int distance);
/* What the details pane says of `row`, which may be NULL. */
struct line_list screen_details(struct ui *ui, const struct row *row);
