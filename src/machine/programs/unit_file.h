/* systemd's unit files and drop-ins: which are read, and what their text means. */
#pragma once

#include "util/tree.h"

/* One line of a [Service] section. An empty value resets a list. */
struct setting {
    const char *key, *value;
    const char *file;
};
LIST_TYPE(setting_list, const struct setting);

/* The .conf files that systemd reads from these folders. A file hides those of its name in later folders. */
struct text_list drop_ins_in(const struct tree *tree, struct text_list folders);
/* Puts paths in the order that systemd reads them: by file name, whatever the folder. */
void drop_ins_sort(struct text_list paths);
/* The [Service] lines of one file, with the specifiers of the unit called `unit` filled in. */
struct setting_list unit_file_parse(const char *text, const char *file, const char *unit);
/* Splits a value at blanks, as systemd does: quotes and backslashes hold a word together. */
struct text_list unit_words(const char *value);
/* Quotes a word, so that unit_words gives it back. */
const char *unit_quote(const char *word);
/* The lines for `key` that no reset has cancelled. */
struct setting_list settings_for(struct setting_list settings, const char *key);
/* The words of those lines. */
struct text_list settings_words(struct setting_list settings, const char *key);
/* The value of the last of those lines, or NULL. */
const char *settings_value(struct setting_list settings, const char *key);
/* Whether `key` has a value, and that is none of systemd's words for off. */
bool settings_are_on(struct setting_list settings, const char *key);
