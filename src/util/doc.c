#include "util/doc.h"

#include "util/escape.h"
#include "util/files.h"

#include <string.h>

json_t *doc_string(const char *text)
{
    return text ? json_string(escape_invalid(text)) : json_null();
}

json_t *doc_strings(struct text_list texts)
{
    json_t *array = json_array();
    FOR_EACH (text, texts)
        json_array_append(array, doc_string(text));
    return array;
}

void doc_set(json_t *object, const char *key, json_t *value)
{
    json_object_set(object, key, value ? value : json_null());
}

void doc_set_text(json_t *object, const char *key, const char *text)
{
    doc_set(object, key, doc_string(text));
}

void doc_set_flag(json_t *object, const char *key, bool flag)
{
    doc_set(object, key, json_boolean(flag));
}

void doc_set_number(json_t *object, const char *key, long long number)
{
    doc_set(object, key, json_integer(number));
}

json_t *doc_new_array(json_t *object, const char *key)
{
    json_t *array = json_array();
    doc_set(object, key, array);
    return array;
}

json_t *doc_new_object(json_t *object, const char *key)
{
    json_t *inner = json_object();
    doc_set(object, key, inner);
    return inner;
}

json_t *doc_new_item(json_t *array)
{
    json_t *item = json_object();
    json_array_append(array, item);
    return item;
}

json_t *doc_get(const json_t *object, const char *key)
{
    json_t *value = json_object_get(object, key);
    return json_is_null(value) ? NULL : value;
}

const char *doc_text(const json_t *object, const char *key)
{
    return text_or(json_string_value(doc_get(object, key)), "");
}

bool doc_has(const json_t *object, const char *key)
{
    return *doc_text(object, key);
}

bool doc_is(const json_t *object, const char *key, const char *text)
{
    return text_equal(json_string_value(doc_get(object, key)), text);
}

bool doc_flag(const json_t *object, const char *key)
{
    const json_t *value = doc_get(object, key);
    return json_is_true(value);
}

long long doc_number(const json_t *object, const char *key)
{
    return json_integer_value(doc_get(object, key));
}

size_t doc_count(const json_t *object, const char *key)
{
    return json_array_size(doc_get(object, key));
}

struct json_list doc_list(const json_t *object, const char *key)
{
    const json_t *array = doc_get(object, key);
    struct json_list items = {0};
    for (size_t i = 0; i < json_array_size(array); i++)
        list_add(&items, json_array_get(array, i));
    return items;
}

struct text_list doc_texts(const json_t *object, const char *key)
{
    struct text_list texts = {0};
    DOC_EACH (item, object, key)
        list_add(&texts, json_string_value(item));
    return texts;
}

json_t *doc_find(const json_t *object, const char *key, const char *field, const char *text)
{
    const json_t *array = doc_get(object, key);
    for (size_t i = 0; i < json_array_size(array); i++)
        if (doc_is(json_array_get(array, i), field, text))
            return json_array_get(array, i);
    return NULL;
}

json_t *doc_from_error(const struct error *error)
{
    json_t *object = json_object();
    doc_set_text(object, "code", error_code(error));
    doc_set_text(object, "message", error->message);
    return object;
}

bool doc_send(int fd, const json_t *message)
{
    const char *line = text_format("%s\n", json_dumps(message, JSON_COMPACT));
    return write_all(fd, line, strlen(line));
}
