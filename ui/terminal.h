/* Taking the terminal and giving it back, and putting text on it. */
#pragma once

#include "present/lines.h"
#include "util/error.h"

/* A key is a character, or a curses KEY_ code with SPECIAL added. */
enum { NO_KEY = 0, ESCAPE = 27, DELETE = 127, SPECIAL = 0x200000 };
#define K(name) (SPECIAL + KEY_##name)
#define CONTROL(letter) ((letter)&0x1f)

/* Takes the terminal for curses. Fails if its type is unknown or cannot place the cursor. */
bool terminal_open(struct error *error);
/* Gives the terminal back to the shell. The next refresh, if there is one, takes it again. */
void terminal_close(void);
/* False if nothing has arrived. A resize, or a key that has no name here, is NO_KEY. */
bool terminal_read_key(int *key);
/* Fills exactly `width` columns: padded, or cut with a mark. Any bytes will do. */
void terminal_put(int y, int x, int width, enum tone tone, const char *text);
/* The same, reversed: a selected error stays red. */
void terminal_put_selected(int y, int x, int width, enum tone tone, const char *text);
/* What has been put in this frame, from a place to the right. */
const char *terminal_text_at(int y, int x, int width);
/* The text as it will be shown. */
const char *terminal_safe(const char *text);
/* Lines of at most `width` columns. It breaks at blanks where it can. */
struct text_list terminal_wrap(const char *text, int width);
