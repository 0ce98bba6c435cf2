#include "util/list.h"

#include "util/mem.h"

#include <stdlib.h>
#include <string.h>

void **list_items(struct list list)
{
    static void *none[1];
    return list.items ? list.items : none;
}

void list_add(struct list *list, const void *item)
{
    if (!item)
        return;
    if (list->count + 1 >= list->room) {
        list->room = list->room ? list->room * 2 : 8;
        list->items =
            memcpy(mem_alloc(list->room * sizeof(void *)), list_items(*list), list->count * sizeof(void *));
    }
    list->items[list->count++] = (void *)item;
}

void list_extend(struct list *list, struct list more)
{
    FOR_EACH (void, item, more)
        list_add(list, item);
}

struct list list_from(const void *const *items)
{
    struct list list = {0};
    while (*items)
        list_add(&list, *items++);
    return list;
}

struct list list_copy(struct list list)
{
    return list_tail(list, 0);
}

struct list list_without(struct list list, const void *item)
{
    struct list rest = {0};
    FOR_EACH (void, other, list)
        if (other != item)
            list_add(&rest, other);
    return rest;
}

struct list list_reversed(struct list list)
{
    struct list reversed = {0};
    for (size_t i = list.count; i > 0; i--)
        list_add(&reversed, list.items[i - 1]);
    return reversed;
}

struct list list_tail(struct list list, size_t skipped)
{
    struct list tail = {0};
    for (size_t i = skipped; i < list.count; i++)
        list_add(&tail, list.items[i]);
    return tail;
}

void *list_first(struct list list)
{
    return list_items(list)[0];
}

void *list_last(struct list list)
{
    return list.count ? list.items[list.count - 1] : NULL;
}

bool list_has(struct list list, const void *item)
{
    FOR_EACH (void, other, list)
        if (other == item)
            return true;
    return false;
}

struct order {
    int (*compare)(const void *, const void *);
};

static int compare_slots(const void *a, const void *b, void *order)
{
    return ((struct order *)order)->compare(*(void *const *)a, *(void *const *)b);
}

void list_sort(struct list list, int (*compare)(const void *, const void *))
{
    qsort_r(list_items(list), list.count, sizeof(void *), compare_slots, &(struct order){compare});
}

bool list_has_text(struct list list, const char *text)
{
    FOR_EACH (const char, other, list)
        if (text && strcmp(other, text) == 0)
            return true;
    return false;
}

void list_add_new_text(struct list *list, const char *text)
{
    if (!list_has_text(*list, text))
        list_add(list, text);
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(a, b);
}

void list_sort_texts(struct list list)
{
    list_sort(list, compare_texts);
}
