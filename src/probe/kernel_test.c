/* Builds and runs kernels on one device, and verifies their results. */
#include "probe/kernels.h"
#include "util/mem.h"

struct trial {
    const struct opencl *cl;
    const struct listed_device *device;
    cl_context context;
    cl_command_queue queue;
    cl_program joined; /* all the kernels after the first, if they are built at once */

    /* The rest is for the kernel under way. */
    const struct test_kernel *test;
    cl_program program;
    cl_kernel kernel;
    cl_mem buffer, image;
    struct kernel_input input;
    cl_uint output[KERNEL_ITEMS];
    const char *log;
};

static cl_int make_context(struct trial *trial)
{
    cl_int error = CL_SUCCESS;
    trial->context = device_context(trial->device, &error);
    return error;
}

static cl_int make_queue(struct trial *trial)
{
    cl_int error = CL_SUCCESS;
    trial->queue = trial->cl->clCreateCommandQueue(trial->context, trial->device->id, 0, &error);
    return error;
}

static cl_int build_source(const struct trial *trial, const char *source, cl_program *program)
{
    cl_int error = CL_SUCCESS;
    *program = trial->cl->clCreateProgramWithSource(trial->context, 1, &source, NULL, &error);
    return error ? error : trial->cl->clBuildProgram(*program, 1, &trial->device->id, "", NULL, NULL);
}

static void announce(const struct test_kernel *test)
{
    message_send((struct message_doc){.probe = MESSAGE_CHECK, .name = test->name});
}

/* The test kernel is more than a check of math, so it is named as one only once the math is known to be what
 * fails. */
static bool is_test_kernel(const struct test_kernel *test)
{
    return test == test_kernels;
}

static bool builds_without_math(const struct trial *trial)
{
    cl_program program = NULL;
    cl_int error = build_source(trial, kernel_without_math, &program);
    if (program)
        trial->cl->clReleaseProgram(program);
    return !error;
}

static const char *name_in_joined(const struct test_kernel *test)
{
    return text_format("check_%d", (int)test->check);
}

static cl_int build_joined(struct trial *trial, unsigned checks)
{
    struct text_list sources = {0};
    for (const struct test_kernel *test = test_kernels; test->source; test++)
        if (checks & test->check)
            list_add(&sources, text_format("#define " KERNEL_NAME " %s\n%s#undef " KERNEL_NAME "\n",
                                           name_in_joined(test), test->source));
    message_send((struct message_doc){.probe = MESSAGE_CHECK, .name = JOINED_CHECKS_NAME});
    return build_source(trial, text_join(sources, ""), &trial->joined);
}

static cl_int take_from_joined(struct trial *trial)
{
    cl_int error = CL_SUCCESS;
    trial->kernel = trial->cl->clCreateKernel(trial->joined, name_in_joined(trial->test), &error);
    return error;
}

static cl_int build(struct trial *trial)
{
    cl_int error = build_source(trial, trial->test->source, &trial->program);
    if (!error)
        trial->kernel = trial->cl->clCreateKernel(trial->program, KERNEL_NAME, &error);
    else if (trial->program)
        trial->log = device_build_log(trial->device, trial->program);
    if (error == CL_BUILD_PROGRAM_FAILURE && is_test_kernel(trial->test) && builds_without_math(trial))
        announce(trial->test);
    return error;
}

static cl_int pass_image(struct trial *trial)
{
    cl_int error = CL_SUCCESS;
    trial->image = trial->cl->clCreateImage2D(trial->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                              &(cl_image_format){CL_RGBA, CL_UNSIGNED_INT8}, KERNEL_ROW,
                                              KERNEL_ITEMS / KERNEL_ROW, 0, trial->input.data, &error);
    return error ? error : trial->cl->clSetKernelArg(trial->kernel, 1, sizeof(cl_mem), &trial->image);
}

/* Each kernel reads what the host wrote, so a buffer left over from an earlier run cannot pass. */
static cl_int run(struct trial *trial)
{
    const struct opencl *cl = trial->cl;
    struct kernel_input *input = &trial->input;
    cl_int error = CL_SUCCESS;
    for (cl_uint i = 0; i < KERNEL_ITEMS; i++)
        input->data[i] = (cl_uint)(uintptr_t)trial + trial->test->check + i * 40503U;
    input->group_size = trial->test->check == CHECK_LOCAL_MEMORY
                            ? device_group_size(trial->device, trial->kernel, KERNEL_ROW)
                            : 0;
    trial->buffer = cl->clCreateBuffer(trial->context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                                       sizeof(input->data), input->data, &error);
    if (!error)
        error = cl->clSetKernelArg(trial->kernel, 0, sizeof(cl_mem), &trial->buffer);
    if (!error && trial->test->check == CHECK_IMAGES)
        error = pass_image(trial);
    if (!error)
        error = cl->clEnqueueNDRangeKernel(trial->queue, trial->kernel, 1, NULL, &(size_t){KERNEL_ITEMS},
                                           input->group_size ? &input->group_size : NULL, 0, NULL, NULL);
    if (!error)
        error = cl->clEnqueueReadBuffer(trial->queue, trial->buffer, CL_TRUE, 0, sizeof(trial->output),
                                        trial->output, 0, NULL, NULL);
    return error;
}

static bool is_exact(const struct trial *trial, cl_uint index)
{
    cl_uint found = trial->output[index], expected = trial->test->expected(&trial->input, index);
    return found == (trial->test->wrong_function ? kernel_seal(expected, found & ESTIMATE_MASK) : expected);
}

/* These four give NULL where all is well. */

static const struct outcome_doc *verify_functions(const struct trial *trial)
{
    const struct test_kernel *test = trial->test;
    struct text_list wrong = {0};
    for (cl_uint i = 0; i < KERNEL_ITEMS && test->wrong_function; i++)
        list_add_new_text(&wrong, test->wrong_function(&trial->input, i, trial->output[i] & ESTIMATE_MASK));
    if (!wrong.count)
        return NULL;
    if (test->warning) {
        message_send((struct message_doc){.probe = MESSAGE_WARNING, .name = test->warning});
        return NULL;
    }
    announce(test);
    return outcome_new(OUTCOME_WRONG_RESULT, CL_SUCCESS,
                       text_format("wrong values of %s", text_join(wrong, ", ")));
}

static const struct outcome_doc *verify(const struct trial *trial)
{
    cl_uint wrong = 0, first = 0;
    message_step(STAGE_VERIFY);
    for (cl_uint i = 0; i < KERNEL_ITEMS; i++)
        if (!is_exact(trial, i) && !wrong++)
            first = i;
    return wrong ? outcome_new(OUTCOME_WRONG_RESULT, CL_SUCCESS,
                               text_format("%u of %d elements wrong, the first at index %u", wrong,
                                           KERNEL_ITEMS, first))
                 : verify_functions(trial);
}

static const struct outcome_doc *take_step(struct trial *trial, enum stage stage,
                                           cl_int (*step)(struct trial *))
{
    message_step(stage);
    cl_int error = step(trial);
    return error ? outcome_new(OUTCOME_FAILED, error, trial->log) : NULL;
}

static const struct outcome_doc *try_kernel(struct trial *trial, const struct test_kernel *test)
{
    const struct opencl *cl = trial->cl;
    trial->test = test;
    trial->program = NULL;
    trial->kernel = NULL;
    trial->buffer = trial->image = NULL;
    if (!is_test_kernel(test) && !trial->joined)
        announce(test);
    const struct outcome_doc *failure =
        take_step(trial, STAGE_BUILD, trial->joined ? take_from_joined : build);
    failure = failure ? failure : take_step(trial, STAGE_RUN, run);
    failure = failure ? failure : verify(trial);
    if (trial->image)
        cl->clReleaseMemObject(trial->image);
    if (trial->buffer)
        cl->clReleaseMemObject(trial->buffer);
    if (trial->kernel)
        cl->clReleaseKernel(trial->kernel);
    if (trial->program)
        cl->clReleaseProgram(trial->program);
    return failure;
}

const struct outcome_doc *kernel_test(const struct listed_device *device, unsigned checks)
{
    const struct capabilities_doc *can = device->report->can;
    struct trial *trial = NEW(struct trial);
    trial->cl = device->cl;
    trial->device = device;
    checks &= ~(unsigned)((can->images ? 0 : CHECK_IMAGES) | (can->fp64 ? 0 : CHECK_DOUBLES));
    const struct outcome_doc *failure = take_step(trial, STAGE_CONTEXT, make_context);
    failure = failure ? failure : take_step(trial, STAGE_QUEUE, make_queue);
    failure = failure ? failure : try_kernel(trial, test_kernels);
    cl_int error = !failure && checks > CHECKS_JOINED ? build_joined(trial, checks) : CL_SUCCESS;
    failure = error ? outcome_new(OUTCOME_FAILED, error, NULL) : failure;
    for (const struct test_kernel *test = test_kernels; test->source && !failure; test++)
        if (checks & test->check)
            failure = try_kernel(trial, test);
    if (trial->joined)
        trial->cl->clReleaseProgram(trial->joined);
    /* A GPU in exclusive mode admits no second context while this one lives. */
    if (trial->queue)
        trial->cl->clReleaseCommandQueue(trial->queue);
    if (trial->context)
        trial->cl->clReleaseContext(trial->context);
    return failure ? failure : outcome_new(OUTCOME_PASSED, CL_SUCCESS, NULL);
}
