/* The test kernel. */
#include "probe/opencl.h"
#include "util/mem.h"

#include <string.h>

enum { ITEMS = 4096, LOG_KEPT = 4000, LOG_SIZE_MAX = 16 << 20 };
#define MULTIPLIER 2654435761U

/* OpenCL C 1.1 and integers only, so that every device must give the same bits. It reads what the host wrote,
 * so a buffer left over from an earlier run cannot pass. */
static const char source[] = "kernel void scramble(global uint *data) {\n"
                             "    uint i = get_global_id(0), x = data[i] * 2654435761u + i;\n"
                             "    data[i] = x ^ (x >> 15);\n"
                             "}\n";

struct trial {
    const struct opencl *cl;
    cl_platform_id platform;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernel;
    cl_mem buffer;
    cl_uint seed, data[ITEMS];
    const char *log;
};

static cl_uint input(const struct trial *trial, cl_uint index)
{
    return trial->seed + index * 40503U;
}

static cl_int make_context(struct trial *trial)
{
    cl_int error = CL_SUCCESS;
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)trial->platform, 0};
    trial->context = trial->cl->clCreateContext(properties, 1, &trial->device, NULL, NULL, &error);
    return error;
}

static cl_int make_queue(struct trial *trial)
{
    cl_int error = CL_SUCCESS;
    trial->queue = trial->cl->clCreateCommandQueue(trial->context, trial->device, 0, &error);
    return error;
}

static const char *build_log(const struct trial *trial)
{
    size_t size = 0;
    trial->cl->clGetProgramBuildInfo(trial->program, trial->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    size = size < LOG_SIZE_MAX ? size : 0;
    char *log = mem_alloc(size + 1);
    trial->cl->clGetProgramBuildInfo(trial->program, trial->device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    return text_trim(mem_copy(log, strnlen(log, LOG_KEPT)));
}

static cl_int build(struct trial *trial)
{
    cl_int error = CL_SUCCESS;
    trial->program =
        trial->cl->clCreateProgramWithSource(trial->context, 1, (const char *[]){source}, NULL, &error);
    if (error)
        return error;
    error = trial->cl->clBuildProgram(trial->program, 1, &trial->device, "", NULL, NULL);
    if (error)
        trial->log = build_log(trial);
    else
        trial->kernel = trial->cl->clCreateKernel(trial->program, "scramble", &error);
    return error;
}

static cl_int run(struct trial *trial)
{
    const struct opencl *cl = trial->cl;
    cl_int error = CL_SUCCESS;
    for (cl_uint i = 0; i < ITEMS; i++)
        trial->data[i] = input(trial, i);
    trial->buffer = cl->clCreateBuffer(trial->context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                                       sizeof(trial->data), trial->data, &error);
    if (!error)
        error = cl->clSetKernelArg(trial->kernel, 0, sizeof(cl_mem), &trial->buffer);
    if (!error)
        error = cl->clEnqueueNDRangeKernel(trial->queue, trial->kernel, 1, NULL, &(size_t){ITEMS}, NULL, 0,
                                           NULL, NULL);
    if (!error)
        error = cl->clEnqueueReadBuffer(trial->queue, trial->buffer, CL_TRUE, 0, sizeof(trial->data),
                                        trial->data, 0, NULL, NULL);
    return error;
}

static const struct outcome_doc *verify(const struct trial *trial)
{
    cl_uint wrong = 0, first = 0;
    message_step("verify");
    for (cl_uint i = 0; i < ITEMS; i++) {
        cl_uint mixed = input(trial, i) * MULTIPLIER + i;
        if (trial->data[i] != (mixed ^ (mixed >> 15)) && !wrong++)
            first = i;
    }
    if (!wrong)
        return outcome_new("passed", CL_SUCCESS, NULL);
    return outcome_new("wrong-result", CL_SUCCESS,
                       text_format("%u of %d elements wrong, the first at index %u", wrong, ITEMS, first));
}

/* A GPU in exclusive mode admits no second context while this one lives. */
static void release(const struct trial *trial)
{
    if (trial->buffer)
        trial->cl->clReleaseMemObject(trial->buffer);
    if (trial->kernel)
        trial->cl->clReleaseKernel(trial->kernel);
    if (trial->program)
        trial->cl->clReleaseProgram(trial->program);
    if (trial->queue)
        trial->cl->clReleaseCommandQueue(trial->queue);
    if (trial->context)
        trial->cl->clReleaseContext(trial->context);
}

const struct outcome_doc *kernel_test(const struct opencl *cl, cl_platform_id platform, cl_device_id device)
{
    static const struct {
        const char *name;
        cl_int (*take)(struct trial *);
    } steps[] = {{"context", make_context}, {"queue", make_queue}, {"build", build}, {"run", run}};
    struct trial *trial = NEW(struct trial);
    *trial =
        (struct trial){.cl = cl, .platform = platform, .device = device, .seed = (cl_uint)(uintptr_t)trial};
    const struct outcome_doc *outcome = NULL;
    FOR_EACH_ROW (step, steps) {
        message_step(step->name);
        cl_int error = step->take(trial);
        if (error) {
            outcome = outcome_new("failed", error, trial->log);
            break;
        }
    }
    outcome = outcome ? outcome : verify(trial);
    release(trial);
    return outcome;
}
