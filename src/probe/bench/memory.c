/* Bytes a second that a kernel reads from the device's memory. */
#include "probe/bench/pattern.h"
#include "probe/bench/workloads.h"

#include <sys/param.h>

enum { MEMORY_SHARE = 16, MEMORY_SHARE_MAX = 4, PASSES_MAX = 1000 };
#define OWN_BYTES_MAX (2LL << 30)
#define HOST_BYTES_MAX (256LL << 20)

/* A GPU's driver tends to report a cache of the first level, so it is the share of the memory that has to
 * outgrow the last. The host's memory is slow to get and is wanted by others, so less is taken of it. */
static size_t buffer_bytes(const struct harness *bench)
{
    const struct listed_device *device = bench->device;
    long long memory = device->report->facts->memory;
    bool is_hosts = DEVICE_NUMBER(device, cl_bool, CL_DEVICE_HOST_UNIFIED_MEMORY);
    long long share = MIN(memory / MEMORY_SHARE, is_hosts ? HOST_BYTES_MAX : OWN_BYTES_MAX);
    long long past_cache = harness_bytes_past_cache(bench, OWN_BYTES_MAX);
    long long limit = MIN(memory / MEMORY_SHARE_MAX, device->report->can->max_allocation);
    return (size_t)MAX(0, MIN(MAX(share, past_cache), limit));
}

/* A portion is one block. */
static struct sample sample_memory(struct harness *bench, void *state, size_t amount)
{
    struct pattern *pattern = state;
    struct stretch stretch = pattern_take(pattern, amount);
    size_t passes = MIN(howmany(amount, stretch.blocks), PASSES_MAX);
    return (struct sample){(double)(passes * stretch.blocks) *
                               (double)(pattern->block_words * sizeof(cl_uint)),
                           pattern_sum(bench, pattern, stretch, passes), passes == PASSES_MAX};
}

/* A GPU reads fastest side by side, and so does a CPU whose driver turns items into the lanes of a vector.
 * Other CPUs differ in how many runs they fetch ahead in, so a CPU's figure is that of its best order. */
struct rate time_memory(struct harness *bench)
{
    enum reading tried = bench->device->report->facts->type == DEVICE_CPU ? READINGS : READ_SIDE_BY_SIDE + 1;
    struct pattern pattern = pattern_new(bench, buffer_bytes(bench));
    struct rate best = {0};
    for (pattern.reading = READ_SIDE_BY_SIDE; pattern.reading < tried; pattern.reading++) {
        struct rate rate = time_closely(bench, sample_memory, &pattern);
        best = rate.median > best.median ? rate : best;
    }
    pattern_free(bench, &pattern);
    return bench->device->failure ? (struct rate){0} : best;
}
