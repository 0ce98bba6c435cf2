#include "probe/bench/harness.h"

#include "util/process.h"

#include <unistd.h>

enum { WIDTH_MAX = 16, TIMES_THE_CACHE = 8, ROOM_LEAST = 2 << 20 };

bool rig_ok(struct rig *rig, cl_int error)
{
    if (error && !rig->failure) {
        rig->failure = outcome_new(OUTCOME_FAILED, error, NULL);
        rig->lacked_room = error == CL_MEM_OBJECT_ALLOCATION_FAILURE || error == CL_OUT_OF_RESOURCES ||
                           error == CL_OUT_OF_HOST_MEMORY;
    }
    return !rig->failure;
}

/* OpenCL cannot be asked how much memory is free, and a driver may grant a buffer and refuse its first use.
 * So it is the whole measure that is tried again. */
bool rig_shrink(struct rig *rig)
{
    if (!rig->lacked_room || rig->taken <= ROOM_LEAST)
        return false;
    rig->cl->clFinish(rig->queue); /* queued work keeps the released buffer alive */
    rig->room = rig->taken / 2;
    rig->failure = NULL;
    rig->lacked_room = false;
    return true;
}

void rig_open(struct rig *rig)
{
    cl_int error = CL_SUCCESS;
    srandom((unsigned)getpid() ^ (unsigned)(unsigned long long)(seconds_now() * 1e6));
    message_step(STAGE_CONTEXT);
    rig->context = device_context(rig->device, &error);
    if (!rig_ok(rig, error))
        return;
    message_step(STAGE_QUEUE);
    rig->queue = rig->cl->clCreateCommandQueue(rig->context, rig->device->id, 0, &error);
    rig_ok(rig, error);
    rig->tally = rig_buffer(rig, CL_MEM_READ_WRITE, TALLY_ITEMS * sizeof(cl_uint));
    rig->expected = mem_alloc(TALLY_ITEMS * sizeof(cl_uint));
    rig->found = mem_alloc(TALLY_ITEMS * sizeof(cl_uint));
}

void rig_close(struct rig *rig)
{
    const struct opencl *cl = rig->cl;
    FOR_EACH_ROW (kernel, rig->kernels)
        if (*kernel)
            cl->clReleaseKernel(*kernel);
    if (rig->program)
        cl->clReleaseProgram(rig->program);
    if (rig->tally)
        cl->clReleaseMemObject(rig->tally);
    if (rig->queue)
        cl->clReleaseCommandQueue(rig->queue);
    if (rig->context)
        cl->clReleaseContext(rig->context);
}

cl_program rig_build(struct rig *rig, const char *source)
{
    const struct opencl *cl = rig->cl;
    cl_int error = CL_SUCCESS;
    cl_program program =
        rig->failure ? NULL : cl->clCreateProgramWithSource(rig->context, 1, &source, NULL, &error);
    if (!rig_ok(rig, error))
        return NULL;
    error = cl->clBuildProgram(program, 1, &rig->device->id, "", NULL, NULL);
    if (!error)
        return program;
    rig->failure = outcome_new(OUTCOME_FAILED, error, device_build_log(rig->device, program));
    cl->clReleaseProgram(program);
    return NULL;
}

cl_kernel rig_kernel(struct rig *rig, cl_program program, const char *name)
{
    cl_int error = CL_SUCCESS;
    cl_kernel kernel = rig->failure ? NULL : rig->cl->clCreateKernel(program, name, &error);
    return rig_ok(rig, error) ? kernel : NULL;
}

cl_mem rig_buffer(struct rig *rig, cl_mem_flags flags, size_t bytes)
{
    cl_int error = CL_SUCCESS;
    cl_mem buffer = rig->failure ? NULL : rig->cl->clCreateBuffer(rig->context, flags, bytes, NULL, &error);
    return rig_ok(rig, error) ? buffer : NULL;
}

void rig_launch(struct rig *rig, cl_kernel kernel, size_t items, struct arguments arguments)
{
    const struct opencl *cl = rig->cl;
    cl_uint index = 0;
    FOR_EACH_ROW (buffer, arguments.buffers)
        if (*buffer && !rig->failure)
            rig_ok(rig, cl->clSetKernelArg(kernel, index++, sizeof(cl_mem), buffer));
    for (size_t i = 0; i < arguments.count && !rig->failure; i++)
        rig_ok(rig, cl->clSetKernelArg(kernel, index++, sizeof(cl_uint), &arguments.numbers[i]));
    if (!rig->failure)
        rig_ok(rig, cl->clEnqueueNDRangeKernel(rig->queue, kernel, 1, NULL, &items, &rig->group_size, 0, NULL,
                                               NULL));
}

void rig_read(struct rig *rig, cl_mem buffer, size_t first, size_t count, cl_uint *words)
{
    if (!rig->failure)
        rig_ok(rig, rig->cl->clEnqueueReadBuffer(rig->queue, buffer, CL_TRUE, first * sizeof(cl_uint),
                                                 count * sizeof(cl_uint), words, 0, NULL, NULL));
}

static void fail_as_wrong(struct rig *rig, const char *detail)
{
    if (rig->failure)
        return;
    message_step(STAGE_VERIFY);
    rig->failure = outcome_new(OUTCOME_WRONG_RESULT, CL_SUCCESS, detail);
}

void rig_compare(struct rig *rig, cl_uint found, cl_uint expected)
{
    if (found != expected)
        fail_as_wrong(rig, "it reported the work as done before the answer was right");
}

void rig_count_wrong(struct rig *rig, size_t wrong, size_t count)
{
    if (wrong)
        fail_as_wrong(rig, text_format("%zu of %zu elements wrong", wrong, count));
}

double rig_collect(struct rig *rig, size_t items)
{
    size_t picked = fresh_seed() % items, wrong = 0;
    rig->found[picked] = ~rig->expected[picked];
    rig_read(rig, rig->tally, picked, 1, &rig->found[picked]);
    cl_uint first_answer = rig->found[picked];
    double arrived = seconds_now();
    rig_read(rig, rig->tally, 0, items, rig->found);
    for (size_t i = 0; i < items; i++)
        wrong += rig->found[i] != rig->expected[i];
    rig_count_wrong(rig, wrong, items);
    rig_compare(rig, first_answer, rig->expected[picked]);
    return arrived;
}

cl_uint fresh_seed(void)
{
    return (cl_uint)random();
}

cl_uint rig_width(const struct rig *rig, cl_device_info what)
{
    long long preferred = DEVICE_NUMBER(rig->device, cl_uint, what);
    cl_uint width = 1;
    while (width < WIDTH_MAX && 2LL * width <= preferred)
        width *= 2;
    return width;
}

long long rig_bytes_past_cache(const struct rig *rig, long long most)
{
    long long cache = DEVICE_NUMBER(rig->device, cl_ulong, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
    return cache < most / TIMES_THE_CACHE ? cache * TIMES_THE_CACHE : most;
}

const char *vector_type(const char *scalar, cl_uint width)
{
    return width > 1 ? text_format("%s%u", scalar, width) : scalar;
}
