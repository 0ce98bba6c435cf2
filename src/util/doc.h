/* JSON documents. Operations return them; the command line and the screen draw them.
 * Readers forgive a missing or mistyped key, because a document may come from a file. */
#pragma once

#include "util/error.h"

#include <jansson.h>

LIST_TYPE(json_list, json_t);
#define DOC_EACH(item, object, key) FOR_EACH (item, doc_list(object, key))

/* JSON null for NULL. Takes any bytes. */
json_t *doc_string(const char *text);
json_t *doc_strings(struct text_list texts);
void doc_set(json_t *object, const char *key, json_t *value);
void doc_set_text(json_t *object, const char *key, const char *text);
void doc_set_flag(json_t *object, const char *key, bool flag);
void doc_set_number(json_t *object, const char *key, long long number);
/* Adds an empty array or object under `key`, and returns it. */
json_t *doc_new_array(json_t *object, const char *key);
json_t *doc_new_object(json_t *object, const char *key);
/* Appends an empty object, and returns it. */
json_t *doc_new_item(json_t *array);

json_t *doc_get(const json_t *object, const char *key);
/* "" when there is none. */
__attribute__((returns_nonnull)) const char *doc_text(const json_t *object, const char *key);
bool doc_has(const json_t *object, const char *key);
bool doc_is(const json_t *object, const char *key, const char *text);
bool doc_flag(const json_t *object, const char *key);
long long doc_number(const json_t *object, const char *key);
size_t doc_count(const json_t *object, const char *key);
struct json_list doc_list(const json_t *object, const char *key);
struct text_list doc_texts(const json_t *object, const char *key);
/* The first item of the array `key` whose `field` is `text`. */
json_t *doc_find(const json_t *object, const char *key, const char *field, const char *text);

json_t *doc_from_error(const struct error *error);
/* One document on one line of a pipe. */
bool doc_send(int fd, const json_t *message);
