#include "probe/bench/pattern.h"

#include "probe/bench/workloads.h"
#include "util/process.h"

#include <sys/param.h>

/* A work item reads so many vectors that its one write does not count. It reads from its parts in turns. */
enum { READS = 128, PARTS = 8, READS_IN_PART = READS / PARTS, WIDTH_MIN = 4 };
enum { FILL_WORDS_MAX = 4 << 20, FILL_WORDS_IN_ITEM = 4 };
#define PATTERN_FACTOR 2654435761U

static const char source[] = "kernel void fill(global uint4 *data, uint first, uint factor, uint seed) {\n"
                             "    uint at = first + get_global_id(0);\n"
                             "    data[at] = (4 * at + (uint4)(0, 1, 2, 3)) * factor + seed;\n"
                             "}\n"
                             "kernel void sum(global uint *tally, global const WORDS *data, uint first,\n"
                             "                uint item, uint turn, uint part, uint kept, uint seed) {\n"
                             "    uint id = get_global_id(0), member = get_local_id(0);\n"
                             "    union { WORDS all; uint one[WIDTH]; } lanes;\n"
                             "    WORDS total = 0;\n"
                             "    data += first + (id - member) * PARTS * READS_IN_PART + member * item;\n"
                             "#pragma unroll 1\n" /* unrolled is no faster, and slow to compile */
                             "    for (int i = 0; i < READS_IN_PART; i++, data += turn)\n"
                             "        for (int j = 0; j < PARTS; j++) total += data[j * part];\n"
                             "    lanes.all = total;\n"
                             "    for (int i = 0; i < WIDTH; i++) seed += lanes.one[i];\n"
                             "    tally[id] = kept ? tally[id] + seed : seed;\n"
                             "}\n";

static cl_uint width_of(const struct harness *bench)
{
    cl_uint preferred = harness_width(bench, CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT);
    return MAX(preferred, WIDTH_MIN);
}

const char *pattern_source(const struct harness *bench)
{
    return text_format("#define WORDS %s\n#define WIDTH %u\n#define PARTS %d\n#define READS_IN_PART %d\n%s",
                       vector_type("uint", width_of(bench)), width_of(bench), PARTS, READS_IN_PART, source);
}

struct pattern pattern_new(struct harness *bench, size_t bytes)
{
    struct pattern pattern = {.block_words = bench->group_size * READS * width_of(bench),
                              .seed = fresh_seed()};
    bench->wanted = bytes;
    bench->taken = MIN(bytes, bench->room);
    pattern.blocks =
        MAX(1, MIN(bench->taken / sizeof(cl_uint) / pattern.block_words, TALLY_ITEMS / bench->group_size));
    size_t words = pattern.blocks * pattern.block_words;
    pattern.buffer = device_buffer(bench->device, CL_MEM_READ_WRITE, words * sizeof(cl_uint), NULL);
    /* The buffer is filled in parts, to keep each launch short. */
    for (size_t done = 0; done < words; done += FILL_WORDS_MAX)
        device_launch(
            bench->device, bench->kernels[KERNEL_FILL],
            MIN(words - done, FILL_WORDS_MAX) / FILL_WORDS_IN_ITEM, bench->group_size,
            (struct arguments){{pattern.buffer},
                               NUMBERS((cl_uint)(done / FILL_WORDS_IN_ITEM), PATTERN_FACTOR, pattern.seed)});
    if (!bench->device->failure)
        device_ok(bench->device, bench->device->cl->clFinish(bench->device->queue));
    return pattern;
}

void pattern_free(struct harness *bench, struct pattern *pattern)
{
    if (pattern->buffer)
        bench->device->cl->clReleaseMemObject(pattern->buffer);
}

struct stretch pattern_take(struct pattern *pattern, size_t blocks)
{
    blocks = MIN(blocks, pattern->blocks);
    struct stretch stretch = {pattern->next + blocks <= pattern->blocks ? pattern->next : 0, blocks};
    pattern->next = stretch.first + blocks;
    return stretch;
}

/* How many vectors lie between the first reads of two items, two reads in one part, and two parts. */
struct strides {
    cl_uint item, turn, part;
};

static struct strides strides_of(const struct harness *bench, const struct pattern *pattern)
{
    cl_uint group = (cl_uint)bench->group_size;
    const struct strides strides[READINGS] = {[READ_SIDE_BY_SIDE] = {1, group, group * READS_IN_PART},
                                              [READ_IN_PARTS] = {READS_IN_PART, 1, group * READS_IN_PART},
                                              [READ_STRAIGHT] = {READS, PARTS, 1}};
    return strides[pattern->reading];
}

/* The sum of 0 to count - 1. */
static cl_uint triangle(cl_uint count)
{
    return count * (count - 1) / 2;
}

/* What `sum` adds to each item of the tally, besides its seed. An item's words lie at the same distances from
 * its first one as any other item's, so their sum is a formula. */
static void expect_sums(struct harness *bench, const struct pattern *pattern, cl_uint first, size_t items)
{
    struct strides strides = strides_of(bench, pattern);
    cl_uint width = width_of(bench), group = (cl_uint)bench->group_size;
    cl_uint vectors =
        PARTS * triangle(READS_IN_PART) * strides.turn + READS_IN_PART * triangle(PARTS) * strides.part;
    cl_uint distances = width * width * vectors + READS * triangle(width);
    for (cl_uint id = 0; id < items; id++) {
        cl_uint member = id & (group - 1);
        size_t start = first + (id - member) * READS + member * strides.item;
        bench->expected[id] =
            READS * width * pattern_word(pattern, start * width) + distances * PATTERN_FACTOR;
    }
}

double pattern_sum(struct harness *bench, const struct pattern *pattern, struct stretch stretch, size_t times)
{
    size_t items = stretch.blocks * bench->group_size;
    cl_uint seed = fresh_seed(), first = (cl_uint)(stretch.first * bench->group_size * READS);
    struct strides strides = strides_of(bench, pattern);
    expect_sums(bench, pattern, first, items);
    for (size_t id = 0; id < items; id++)
        bench->expected[id] = (cl_uint)times * (bench->expected[id] + seed);
    double started = seconds_now();
    for (size_t done = 0; done < times; done++)
        device_launch(
            bench->device, bench->kernels[KERNEL_SUM], items, bench->group_size,
            (struct arguments){{bench->tally, pattern->buffer},
                               NUMBERS(first, strides.item, strides.turn, strides.part, done > 0, seed)});
    return harness_collect(bench, items) - started;
}

cl_uint pattern_word(const struct pattern *pattern, size_t index)
{
    return (cl_uint)index * PATTERN_FACTOR + pattern->seed;
}

/* The inner loops have a fixed length, so that a compiler turns them into vector code at -O2. */

void pattern_write(const struct pattern *pattern, size_t first, size_t count, cl_uint *words)
{
    cl_uint word = pattern_word(pattern, first);
    for (size_t done = 0; done < count; done += READS)
        for (size_t i = 0; i < READS; i++, word += PATTERN_FACTOR)
            words[done + i] = word;
}

size_t pattern_count_wrong(const struct pattern *pattern, size_t first, size_t count, const cl_uint *words)
{
    cl_uint word = pattern_word(pattern, first), wrong = 0;
    for (size_t done = 0; done < count; done += READS)
        for (size_t i = 0; i < READS; i++, word += PATTERN_FACTOR)
            wrong += words[done + i] != word;
    return wrong;
}
