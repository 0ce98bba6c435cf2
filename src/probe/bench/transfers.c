/* Bytes a second between the device and pinned host memory, which a GPU reaches without a further copy. */
#include "probe/bench/pattern.h"
#include "probe/bench/workloads.h"
#include "util/process.h"

#include <sys/param.h>

enum { BYTES_WANTED = 32 << 20, BYTES_MAX = 256 << 20, MEMORY_SHARE = 32 };
/* A copy in the host's memory reaches its full rate only at a size that takes this long. */
#define TRANSFER_SECONDS 0.04

struct transfer {
    struct pattern pattern;
    cl_mem pinned;
    cl_uint *words; /* where `pinned` is mapped */
    size_t blocks;  /* how many blocks `pinned` holds */
};

static size_t transfer_bytes(const struct harness *bench)
{
    long long share = bench->device->report->facts->memory / MEMORY_SHARE;
    return (size_t)MAX(0, MIN(MAX(BYTES_WANTED, harness_bytes_past_cache(bench, BYTES_MAX)), share));
}

/* The device's buffer holds two transfers, so that a download never brings what the host already has. */
static struct transfer transfer_new(struct harness *bench)
{
    size_t wanted = MIN(2 * transfer_bytes(bench), (size_t)bench->device->report->can->max_allocation);
    struct transfer transfer = {.pattern = pattern_new(bench, wanted)};
    transfer.blocks = howmany(transfer.pattern.blocks, 2);
    size_t bytes = transfer.blocks * transfer.pattern.block_words * sizeof(cl_uint);
    cl_int error = CL_SUCCESS;
    transfer.pinned = device_buffer(bench->device, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, NULL);
    if (transfer.pinned)
        transfer.words = bench->device->cl->clEnqueueMapBuffer(bench->device->queue, transfer.pinned, CL_TRUE,
                                                               CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, NULL,
                                                               NULL, &error);
    device_ok(bench->device, error || transfer.words ? error : CL_MAP_FAILURE);
    return transfer;
}

static void transfer_free(struct harness *bench, struct transfer *transfer)
{
    if (transfer->words) {
        bench->device->cl->clEnqueueUnmapMemObject(bench->device->queue, transfer->pinned, transfer->words, 0,
                                                   NULL, NULL);
        bench->device->cl->clFinish(bench->device->queue);
    }
    if (transfer->pinned)
        bench->device->cl->clReleaseMemObject(transfer->pinned);
    pattern_free(bench, &transfer->pattern);
}

/* A write may return as soon as the driver has a copy, so the clock runs until the last word can be read
 * back. */
static struct sample sample_upload(struct harness *bench, void *state, size_t amount)
{
    struct transfer *transfer = state;
    struct pattern *pattern = &transfer->pattern;
    struct stretch stretch = pattern_take(pattern, MIN(amount, transfer->blocks));
    size_t first = stretch.first * pattern->block_words, count = stretch.blocks * pattern->block_words;
    pattern->seed = fresh_seed();
    pattern_write(pattern, first, count, transfer->words);
    cl_uint last = ~transfer->words[count - 1];
    double started = seconds_now();
    device_ok(bench->device, bench->device->cl->clEnqueueWriteBuffer(
                                 bench->device->queue, pattern->buffer, CL_FALSE, first * sizeof(cl_uint),
                                 count * sizeof(cl_uint), transfer->words, 0, NULL, NULL));
    device_read(bench->device, pattern->buffer, first + count - 1, 1, &last);
    double seconds = seconds_now() - started;
    harness_compare(bench, last, transfer->words[count - 1]);
    pattern_sum(bench, pattern, stretch, 1);
    return (struct sample){(double)(count * sizeof(cl_uint)), seconds, stretch.blocks == transfer->blocks};
}

static struct sample sample_download(struct harness *bench, void *state, size_t amount)
{
    struct transfer *transfer = state;
    struct pattern *pattern = &transfer->pattern;
    struct stretch stretch = pattern_take(pattern, MIN(amount, transfer->blocks));
    size_t first = stretch.first * pattern->block_words, count = stretch.blocks * pattern->block_words;
    cl_uint last = pattern_word(pattern, first + count - 1);
    transfer->words[count - 1] = ~last;
    double started = seconds_now();
    device_read(bench->device, pattern->buffer, first, count, transfer->words);
    harness_compare(bench, transfer->words[count - 1], last);
    double seconds = seconds_now() - started;
    harness_count_wrong(bench, pattern_count_wrong(pattern, first, count, transfer->words), count);
    return (struct sample){(double)(count * sizeof(cl_uint)), seconds, stretch.blocks == transfer->blocks};
}

static struct rate time_transfer(struct harness *bench, sampler *take)
{
    struct transfer transfer = transfer_new(bench);
    double usual = bench->sample_seconds;
    bench->sample_seconds = TRANSFER_SECONDS;
    struct rate rate = time_closely(bench, take, &transfer);
    bench->sample_seconds = usual;
    transfer_free(bench, &transfer);
    return rate;
}

struct rate time_upload(struct harness *bench)
{
    return time_transfer(bench, sample_upload);
}

struct rate time_download(struct harness *bench)
{
    return time_transfer(bench, sample_download);
}
