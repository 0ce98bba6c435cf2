/* Multiply-adds a second, in floats and in doubles.
 * A chain repeats x += 2y, y -= 2x from x + y = 1. After an even number n of such steps, y has grown by
 * exactly 2n. All values are whole and small, so no rounding differs between drivers, and a step that is left
 * out shows. The factor is an argument, so a compiler cannot work the chain out. It is written with
 * operators, since PoCL 3.1 makes a call of each mad(). */
#include "probe/bench/workloads.h"
#include "util/process.h"

#include <sys/param.h>

/* Eight independent chains keep two units busy that take four cycles each. A longer round would gain 1%
 * on an H100, and take its compiler a third longer. */
enum { CHAINS = 8, STEPS_IN_ROUND = 8, OPERATIONS_IN_STEP = 4, START_MASK = 1023 };
/* Fewer rounds let an item's start and end weigh on the figure. More would overflow a float's 24 bits. */
enum { ROUNDS_WANTED = 64, ROUNDS_MAX = 1 << 16 };
/* Enough work items to fill the largest GPU, also where a driver does not know its compute units. */
enum { ITEMS_WANTED = TALLY_ITEMS / 4 };

static const char shared_source[] =
    "#define EACH(DO) DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7)\n"
    "#define START(c) x##c = lanes.all + c * width, y##c = 1 - x##c,\n"
    "#define FORTH(c) x##c = y##c * up + x##c;\n"
    "#define BACK(c) y##c = x##c * down + y##c;\n"
    "#define STEP EACH(FORTH) EACH(BACK)\n"
    "#define FOUR(what) what what what what\n"
    "#define ARITHMETIC(name, scalar, vector, lane_count) \\\n"
    "kernel void name(global uint *tally, uint seed, uint mask, uint rounds, uint factor) { \\\n"
    "    const int width = lane_count; \\\n"
    "    union { vector all; scalar one[lane_count]; } lanes; \\\n"
    "    uint id = get_global_id(0), total = seed; \\\n"
    "    for (int i = 0; i < width; i++) lanes.one[i] = (id & mask) + i; \\\n"
    "    vector EACH(START) up = (scalar)factor, down = -up; \\\n"
    "    for (uint round = 0; round < rounds; round++) { FOUR(STEP STEP) } \\\n"
    "    lanes.all = y0 + y1 + y2 + y3 + y4 + y5 + y6 + y7; \\\n"
    "    for (int i = 0; i < width; i++) total += (int)lanes.one[i]; \\\n"
    "    tally[id] = total; \\\n"
    "}\n";

static cl_uint lanes_of(const struct harness *bench, enum kernel_id kernel)
{
    return harness_width(bench, kernel == KERNEL_FLOATS ? CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT
                                                        : CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE);
}

const char *arithmetic_source(const struct harness *bench)
{
    cl_uint floats = lanes_of(bench, KERNEL_FLOATS), doubles = lanes_of(bench, KERNEL_DOUBLES);
    const char *source = text_format("%sARITHMETIC(floats, float, %s, %u)\n", shared_source,
                                     vector_type("float", floats), floats);
    if (!bench->device->report->can->fp64)
        return source;
    return text_format(
        "%s#pragma OPENCL EXTENSION cl_khr_fp64 : enable\nARITHMETIC(doubles, double, %s, %u)\n", source,
        vector_type("double", doubles), doubles);
}

/* Each compute unit gets as many work groups, or the last unit would work on while the others are idle. */
static size_t groups_for(const struct harness *bench, size_t amount)
{
    size_t units = (size_t)bench->device->report->can->compute_units;
    size_t groups = MIN(howmany(amount, ROUNDS_WANTED), ITEMS_WANTED / bench->group_size);
    return units && groups > units ? roundup(groups, units) : groups;
}

/* A portion is one round of one work group. */
static struct sample sample_arithmetic(struct harness *bench, void *state, size_t amount)
{
    enum kernel_id kernel = *(enum kernel_id *)state;
    size_t groups = groups_for(bench, amount), items = groups * bench->group_size;
    cl_uint rounds = (cl_uint)MIN(howmany(amount, groups), ROUNDS_MAX), seed = fresh_seed(),
            chains = CHAINS * lanes_of(bench, kernel), steps = rounds * STEPS_IN_ROUND;
    for (cl_uint id = 0; id < items; id++)
        bench->expected[id] = seed + chains * (1 + 2 * steps - (id & START_MASK)) - chains * (chains - 1) / 2;
    double started = seconds_now();
    device_launch(bench->device, bench->kernels[kernel], items, bench->group_size,
                  (struct arguments){{bench->tally}, NUMBERS(seed, START_MASK, rounds, 2)});
    return (struct sample){(double)items * chains * steps * OPERATIONS_IN_STEP,
                           harness_collect(bench, items) - started, rounds == ROUNDS_MAX};
}

double glance_at_floats(struct harness *bench)
{
    return time_roughly(bench, sample_arithmetic, &(enum kernel_id){KERNEL_FLOATS});
}

struct rate time_floats(struct harness *bench)
{
    return time_closely(bench, sample_arithmetic, &(enum kernel_id){KERNEL_FLOATS});
}

struct rate time_doubles(struct harness *bench)
{
    enum kernel_id kernel = KERNEL_DOUBLES;
    return bench->kernels[kernel] ? time_closely(bench, sample_arithmetic, &kernel) : (struct rate){0};
}
