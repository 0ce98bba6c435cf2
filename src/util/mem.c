#include "util/mem.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

/* One malloc for each object, so that the sanitizers see every overrun. */
struct block {
    struct block *next;
    max_align_t data[];
};

struct pool {
    struct block *blocks;
};

static struct pool process_pool;
static struct pool *current = &process_pool;

static void *allocate(size_t size)
{
    void *memory = calloc(1, size);
    if (!memory)
        abort();
    return memory;
}

struct pool *pool_new(void)
{
    return allocate(sizeof(struct pool));
}

void pool_free(struct pool *pool)
{
    if (!pool)
        return;
    for (struct block *block = pool->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    free(pool);
}

struct pool *pool_use(struct pool *pool)
{
    struct pool *previous = current;
    current = pool;
    return previous;
}

void *mem_alloc(size_t size)
{
    struct block *block = allocate(sizeof(*block) + size);
    block->next = current->blocks;
    current->blocks = block;
    return block->data;
}

void *mem_copy(const void *data, size_t size)
{
    return memcpy(mem_alloc(size + 1), data, size);
}

static void leave_to_pool(void *memory)
{
    (void)memory;
}

__attribute__((constructor)) static void keep_json_in_pools(void)
{
    json_set_alloc_funcs(mem_alloc, leave_to_pool);
}
