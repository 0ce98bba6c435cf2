/* A growing array of pointers. It ends in NULL, so it serves as an argv too.
 * A zeroed list is empty. Passing one by value lends it: use list_copy before adding to a lent list. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct list {
    void **items;
    size_t count, room;
};

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and a declarator
#define FOR_EACH(type, item, list) \
    for (type **item##_at = (type **)list_items(list), *item; (item = *item##_at); item##_at++)
// NOLINTEND(bugprone-macro-parentheses)
#define LIST_OF(...) list_from((const void *[]){__VA_ARGS__, NULL})

__attribute__((returns_nonnull)) void **list_items(struct list list);
/* Adding NULL adds nothing. */
void list_add(struct list *list, const void *item);
void list_extend(struct list *list, struct list more);
struct list list_from(const void *const *items);
struct list list_copy(struct list list);
struct list list_without(struct list list, const void *item);
struct list list_reversed(struct list list);
struct list list_tail(struct list list, size_t skipped);
void *list_first(struct list list);
void *list_last(struct list list);
bool list_has(struct list list, const void *item);
/* `compare` gets the items themselves. */
void list_sort(struct list list, int (*compare)(const void *, const void *));

bool list_has_text(struct list list, const char *text);
void list_add_new_text(struct list *list, const char *text);
void list_sort_texts(struct list list);
