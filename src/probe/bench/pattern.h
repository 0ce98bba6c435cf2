/* A buffer on the device whose every word follows from its place, so that any part of it can be checked. */
#pragma once

#include "probe/bench/harness.h"

/* The order in which a work group reads its block. */
enum reading {
    READ_SIDE_BY_SIDE, /* neighbouring work items read neighbouring vectors */
    READ_IN_PARTS,     /* each item reads straight on in several parts of the block, in turns */
    READ_STRAIGHT,     /* each item reads one run, and the next item goes on from there */
    READINGS
};

/* The buffer is divided into blocks, and one work group reads one block. */
struct pattern {
    cl_mem buffer;
    size_t blocks, block_words;
    size_t next; /* the block after the last stretch that was taken */
    cl_uint seed;
    enum reading reading;
};

/* A run of blocks. */
struct stretch {
    size_t first, blocks;
};

/* Makes and fills a buffer of about `bytes`, or of as many as the device has room for. */
struct pattern pattern_new(struct harness *bench, size_t bytes);
void pattern_free(struct harness *bench, struct pattern *pattern);
/* At most `blocks` blocks, from those unused for the longest time, which are in no cache. */
struct stretch pattern_take(struct pattern *pattern, size_t blocks);
/* Has the device add up the stretch `times` times, checks the sums, and returns the seconds that it took. */
double pattern_sum(struct harness *bench, const struct pattern *pattern, struct stretch stretch,
                   size_t times);

/* On the host: the word at `index`; writing `count` words from `first` on; and counting how many of `words`
 * differ from the pattern. `count` covers whole blocks. */
cl_uint pattern_word(const struct pattern *pattern, size_t index);
void pattern_write(const struct pattern *pattern, size_t first, size_t count, cl_uint *words);
size_t pattern_count_wrong(const struct pattern *pattern, size_t first, size_t count, const cl_uint *words);
