/* Memory has one owner: the current pool. Nothing is freed piece by piece.
 * A command lives in one pool. Work that repeats without bound (a frame, a journal entry, a directory)
 * takes a pool of its own and copies out what it keeps. JSON values live in pools too. */
#pragma once

#include <stddef.h>

#define NEW(type) ((type *)mem_alloc(sizeof(type)))
/* A lasting copy of a struct, as a pointer of its type. */
#define COPY(...) ((__typeof__(__VA_ARGS__) *)mem_copy(&(__VA_ARGS__), sizeof(__VA_ARGS__)))
/* A new struct with these members. */
#define MAKE(name, ...) COPY((struct name){__VA_ARGS__})
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
// NOLINTBEGIN(bugprone-macro-parentheses): `row` is a declarator
#define FOR_EACH_ROW(row, table) \
    for (const __typeof__((table)[0]) *row = (table); (row) < (table) + COUNT_OF(table); (row)++)
// NOLINTEND(bugprone-macro-parentheses)

struct pool;

/* An empty pool, which is not yet the current one. */
struct pool *pool_new(void);
/* Frees the pool with all that it owns. NULL is no pool. */
void pool_free(struct pool *pool);
/* Makes `pool` current, and returns the one that was. */
struct pool *pool_use(struct pool *pool);

/* Zeroed. Aborts when memory runs out; the journal makes that safe in mid-change. */
__attribute__((returns_nonnull, malloc)) void *mem_alloc(size_t size);
/* A copy with a NUL after it. */
__attribute__((returns_nonnull)) void *mem_copy(const void *data, size_t size);
