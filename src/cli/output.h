/* Writes to the terminal or the pipe. Whatever a line holds is made safe for a terminal. */
#pragma once

#include "present/present.h"

/* Wraps at the terminal's width. Without a terminal or COLUMNS, lines stay whole. */
void out_lines(struct line_list lines);
/* The answer to --json. */
void out_json(const json_t *document);
/* An error or a warning, on stderr. */
PRINTF_LIKE(1) void out_complain(const char *format, ...);
/* A line on stderr that the next output replaces. Shown only on a terminal. NULL clears it. */
void out_progress(const char *text);
