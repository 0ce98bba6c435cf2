/* How long a program waits for a launch, and for a build. Both end when the first result is on the host. */
#include "probe/bench/workloads.h"
#include "util/process.h"

enum { LAUNCHES_MAX = 64, BUILT_MASK = 63 };

const char mark_source[] = "kernel void mark(global uint *tally, uint seed) {\n"
                           "    tally[get_global_id(0)] = seed + get_global_id(0);\n"
                           "}\n";

/* The kernel whose build is timed. It calls the math library, as real kernels do. The number that is filled
 * in makes it new to any cache. */
#define BUILT_SOURCE                                                           \
    "kernel void built(global uint *tally, uint mask) {\n"                     \
    "    float x = (get_global_id(0) & mask) + 1;\n"                           \
    "    tally[get_global_id(0)] = %uu + (uint)rint(sqrt(x * exp(log(x))));\n" \
    "}\n"

static struct sample sample_launches(struct harness *bench, void *state, size_t amount)
{
    (void)state;
    size_t launches = amount < LAUNCHES_MAX ? amount : LAUNCHES_MAX;
    double started = seconds_now();
    for (size_t done = 0; done < launches; done++) {
        cl_uint seed = fresh_seed(), answer = ~seed;
        device_launch(bench->device, bench->kernels[KERNEL_MARK], bench->group_size, bench->group_size,
                      (struct arguments){{bench->tally}, NUMBERS(seed)});
        device_read(bench->device, bench->tally, 0, 1, &answer);
        harness_compare(bench, answer, seed);
    }
    return (struct sample){(double)launches, seconds_now() - started, launches == LAUNCHES_MAX};
}

struct rate time_launch(struct harness *bench)
{
    return time_closely(bench, sample_launches, NULL);
}

/* The time includes the first launch, to which some drivers put off most of their compiling. */
static struct sample sample_build(struct harness *bench, void *state, size_t amount)
{
    (void)state, (void)amount;
    cl_uint seed = fresh_seed();
    for (cl_uint id = 0; id < bench->group_size; id++)
        bench->expected[id] = seed + (id & BUILT_MASK) + 1;
    double started = seconds_now();
    cl_program program = device_build(bench->device, text_format(BUILT_SOURCE, seed));
    cl_kernel kernel = device_kernel(bench->device, program, "built");
    device_launch(bench->device, kernel, bench->group_size, bench->group_size,
                  (struct arguments){{bench->tally}, NUMBERS(BUILT_MASK)});
    double seconds = harness_collect(bench, bench->group_size) - started;
    if (kernel)
        bench->device->cl->clReleaseKernel(kernel);
    if (program)
        bench->device->cl->clReleaseProgram(program);
    return (struct sample){1, seconds, true};
}

struct rate time_build(struct harness *bench)
{
    return time_sparingly(bench, sample_build, NULL);
}
