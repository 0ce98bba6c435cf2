/* A change on the screen: its plan, the user's word, its steps, its verdict. */
#pragma once

#include "ui/screen.h"

/* `command` is its name on the command line, which sudo will need. */
void change_begin(struct ui *ui, operation *operate, const char *command, struct text_list arguments);
/* The same for `fix`, with the option and the value that name a program. */
void change_begin_for(struct ui *ui, const char *option, const char *value);
/* Moves the change to its next phase, after its worker has sent something. */
void change_advance(struct ui *ui);
/* The user has said yes: it goes ahead, under sudo if need be. */
void change_accept(struct ui *ui);
/* Declines, cancels or closes, whichever fits. */
void change_back_out(struct ui *ui);
/* The text of the change's page, in its present phase. */
struct line_list change_lines(const struct ui *ui);
