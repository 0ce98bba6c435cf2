#include "util/list.h"

#include "util/mem.h"

#include <string.h>

void *list_make_room(void *items, size_t count, size_t *room)
{
    if (items && count + 1 < *room)
        return items;
    *room = count < 4 ? 8 : count * 2;
    void *larger = mem_alloc(*room * sizeof(void *));
    return items ? memcpy(larger, items, count * sizeof(void *)) : larger;
}

struct text_list list_from_vector(char *const *vector)
{
    struct text_list list = {0};
    while (*vector)
        list_add(&list, *vector++);
    return list;
}

char **list_to_vector(struct text_list list)
{
    char **vector = mem_alloc((list.count + 1) * sizeof(char *));
    for (size_t i = 0; i < list.count; i++)
        vector[i] = (char *)list.items[i];
    return vector;
}

bool list_has_text(struct text_list list, const char *text)
{
    FOR_EACH (other, list)
        if (text && strcmp(other, text) == 0)
            return true;
    return false;
}

void list_add_new_text(struct text_list *list, const char *text)
{
    if (!list_has_text(*list, text))
        list_add(list, text);
}

void list_sort_texts(struct text_list list)
{
    text_list_sort(list, strcmp);
}
