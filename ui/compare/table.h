/* A device's drivers side by side: how fast they are, and what they can do. */
#pragma once

#include "present/lines.h"
#include "ui/compare/drivers.h"

/* The device's title, and a column for each driver. Drivers that do not fit `width` go in a table below. */
void add_contest(struct line_list *lines, struct ui *ui, const struct contest *contest, int width);
/* How the device's drivers failed, and what makes a figure doubtful. */
void add_contest_notes(struct line_list *lines, const struct contest *contest);
