#include "probe/bench/harness.h"

#include "util/process.h"

#include <unistd.h>

enum { WIDTH_MAX = 16, TIMES_THE_CACHE = 8, ROOM_LEAST = 2 << 20 };

/* OpenCL cannot be asked how much memory is free, and a driver may grant a buffer and refuse its first use.
 * So it is the whole measure that is tried again. */
bool harness_shrink(struct harness *bench)
{
    struct listed_device *device = bench->device;
    bool lacked_room = device->error == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
                       device->error == CL_OUT_OF_RESOURCES || device->error == CL_OUT_OF_HOST_MEMORY;
    if (!lacked_room || bench->taken <= ROOM_LEAST)
        return false;
    device->cl->clFinish(device->queue); /* queued work keeps the released buffer alive */
    bench->room = bench->taken / 2;
    device->failure = NULL;
    device->error = CL_SUCCESS;
    return true;
}

void harness_open(struct harness *bench)
{
    srandom((unsigned)getpid() ^ (unsigned)(unsigned long long)(seconds_now() * 1e6));
    bench->tally = device_buffer(bench->device, CL_MEM_READ_WRITE, TALLY_ITEMS * sizeof(cl_uint), NULL);
    bench->expected = mem_alloc(TALLY_ITEMS * sizeof(cl_uint));
    bench->found = mem_alloc(TALLY_ITEMS * sizeof(cl_uint));
}

void harness_close(struct harness *bench)
{
    const struct opencl *cl = bench->device->cl;
    FOR_EACH_ROW (kernel, bench->kernels)
        if (*kernel)
            cl->clReleaseKernel(*kernel);
    if (bench->program)
        cl->clReleaseProgram(bench->program);
    if (bench->tally)
        cl->clReleaseMemObject(bench->tally);
}

void harness_compare(struct harness *bench, cl_uint found, cl_uint expected)
{
    if (found != expected)
        device_fail_as_wrong(bench->device, "it reported the work as done before the answer was right");
}

void harness_count_wrong(struct harness *bench, size_t wrong, size_t count)
{
    if (wrong)
        device_fail_as_wrong(bench->device, text_format("%zu of %zu elements wrong", wrong, count));
}

double harness_collect(struct harness *bench, size_t items)
{
    size_t picked = fresh_seed() % items, wrong = 0;
    bench->found[picked] = ~bench->expected[picked];
    device_read(bench->device, bench->tally, picked, 1, &bench->found[picked]);
    cl_uint first_answer = bench->found[picked];
    double arrived = seconds_now();
    device_read(bench->device, bench->tally, 0, items, bench->found);
    for (size_t i = 0; i < items; i++)
        wrong += bench->found[i] != bench->expected[i];
    harness_count_wrong(bench, wrong, items);
    harness_compare(bench, first_answer, bench->expected[picked]);
    return arrived;
}

cl_uint fresh_seed(void)
{
    return (cl_uint)random();
}

cl_uint harness_width(const struct harness *bench, cl_device_info what)
{
    long long preferred = DEVICE_NUMBER(bench->device, cl_uint, what);
    cl_uint width = 1;
    while (width < WIDTH_MAX && 2LL * width <= preferred)
        width *= 2;
    return width;
}

long long harness_bytes_past_cache(const struct harness *bench, long long most)
{
    long long cache = DEVICE_NUMBER(bench->device, cl_ulong, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
    return cache < most / TIMES_THE_CACHE ? cache * TIMES_THE_CACHE : most;
}

const char *vector_type(const char *scalar, cl_uint width)
{
    return width > 1 ? text_format("%s%u", scalar, width) : scalar;
}
