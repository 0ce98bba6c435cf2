/* Text for people. Whatever a line holds is made safe for the terminal. */
#pragma once

#include "util/doc.h"

struct table_row {
    struct text_list cells;
};
LIST_TYPE(table_row_list, const struct table_row);

/* Wraps at the terminal's width, keeping the indent. Without a terminal or COLUMNS, lines stay whole. */
PRINTF_LIKE(2) void out_line(int indent, const char *format, ...);
/* Never wrapped, so that it can be copied. */
void out_command(int indent, const char *command);
/* A blank line, unless it would be the first line or follow another. */
void out_gap(void);
void out_heading(const char *text);
/* Each row is a struct list of cells. The last column wraps. */
void out_table(int indent, struct table_row_list rows);
void out_add_row(struct table_row_list *rows, struct text_list cells);
void out_json(const json_t *document);

/* These go to stderr. */
PRINTF_LIKE(1) void out_complain(const char *format, ...);
/* A line that the next output replaces. Shown only on a terminal. */
void out_progress(const char *text);
