/* The text of systemd's unit files. */
#pragma once

#include "util/list.h"

/* One line of a [Service] section. An empty value resets a list. */
struct setting {
    const char *key, *value;
    const char *file;
};
LIST_TYPE(setting_list, const struct setting);

/* The [Service] lines of one file, with the specifiers of the unit called `unit` filled in. */
struct setting_list unit_file_parse(const char *text, const char *file, const char *unit);
/* Splits a value at blanks, as systemd does: quotes and backslashes hold a word together. */
struct text_list unit_words(const char *value);
/* The other way round, for one word. */
const char *unit_quote(const char *word);
/* The lines for `key` that no reset has cancelled. */
struct setting_list settings_for(struct setting_list settings, const char *key);
/* Their words. */
struct text_list settings_words(struct setting_list settings, const char *key);
/* The value of the last of them, or NULL. */
const char *settings_value(struct setting_list settings, const char *key);
/* Whether it is there, and not systemd's word for off. */
bool settings_are_on(struct setting_list settings, const char *key);
