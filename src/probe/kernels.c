/* All kernels are OpenCL C 1.1, so that every device can build them. */
#include "probe/kernels.h"

#include <math.h>

#define KERNEL(arguments, body)                                       \
    "kernel void " KERNEL_NAME "(global uint *data" arguments ") {\n" \
    "    uint i = get_global_id(0);\n" body "}\n"

/* kernel_seal, in OpenCL C. */
#define SEAL(exact, estimate)                   \
    "    uint low = (" estimate ") & 0xffff;\n" \
    "    data[i] = (((" exact ") + low) * 2654435761u & 0xffff0000u) | low;\n"

enum { COUNTERS = 16 };

cl_uint kernel_seal(cl_uint exact, cl_uint estimate)
{
    return ((exact + estimate) * 2654435761U & ~(cl_uint)ESTIMATE_MASK) | estimate;
}

const char kernel_without_math[] = KERNEL("", "    data[i] += i;\n");

/* The test kernel. Its integer results must be the same on every device. The functions come from the driver's
 * math library, such as libclc, which real programs need and which can be broken while the compiler works.
 * sin takes longer to build than all the rest, and cos, which is left to the thorough test, would double
 * that. But sin is what libclc 22 broke: https://github.com/llvm/llvm-project/pull/207264 and /186424. */
static const char scramble[] =
    KERNEL("", "    uint x = data[i] * 2654435761u + i, f = i % 5;\n"
               "    float a = (data[i] & 1023) * 0x1p-10f + 0.5f;\n"
               "    float y = f == 0 ? sin(a) : f == 1 ? exp(a) : f == 2 ? log(a) :\n"
               "              f == 3 ? sqrt(a) : pow(a, 1.7f);\n" SEAL("x ^ (x >> 15)",
                                                                       "(uint)((y + 1.0f) * 8192.0f)"));

static cl_uint scrambled(const struct kernel_run *run, cl_uint index)
{
    cl_uint x = run->data[index] * 2654435761U + index;
    return x ^ (x >> 15);
}

static double power(double base)
{
    return pow(base, 1.7);
}

struct function {
    const char *name;
    double (*on_host)(double);
};

/* An estimate may be off by 1/256. That is 8192 ulp of the largest value, as much as OpenCL allows its
 * roughest functions (half_sin and the like). The functions used here are allowed 16 ulp at most. */
static const char *name_if_wrong(const struct function *function, cl_uint datum, cl_uint estimate)
{
    double expected = function->on_host((datum & 1023) / 1024.0 + 0.5);
    return fabs((estimate + 0.5) / 8192 - 1 - expected) > 1.0 / 256 ? function->name : NULL;
}

static const char *wrong_float_function(const struct kernel_run *run, cl_uint index, cl_uint estimate)
{
    static const struct function functions[] = {
        {"sin", sin}, {"exp", exp}, {"log", log}, {"sqrt", sqrt}, {"pow", power}};
    return name_if_wrong(&functions[index % COUNT_OF(functions)], run->data[index], estimate);
}

static const char cosine[] = KERNEL("", "    uint x = data[i] * 2654435761u + i;\n"
                                        "    float y = cos((data[i] & 1023) * 0x1p-10f + 0.5f);\n" SEAL(
                                            "x ^ (x >> 15)", "(uint)((y + 1.0f) * 8192.0f)"));

static const char *wrong_cosine(const struct kernel_run *run, cl_uint index, cl_uint estimate)
{
    return name_if_wrong(&(struct function){"cos", cos}, run->data[index], estimate);
}

static const char mirror[] = KERNEL("", "    local uint row[64];\n"
                                        "    row[get_local_id(0)] = data[i];\n"
                                        "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                                        "    data[i] = ~row[get_local_size(0) - 1 - get_local_id(0)];\n");

static cl_uint mirrored(const struct kernel_run *run, cl_uint index)
{
    return ~run->data[index ^ (run->group_size - 1)];
}

static const char tally[] = KERNEL("", "    if (i >= 16)\n"
                                       "        atomic_add(&data[i % 16], data[i]);\n");

static cl_uint tallied(const struct kernel_run *run, cl_uint index)
{
    cl_uint sum = run->data[index];
    for (cl_uint other = index + COUNTERS; index < COUNTERS && other < KERNEL_ITEMS; other += COUNTERS)
        sum += run->data[other];
    return sum;
}

static const char sample[] =
    "constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | "
    "CLK_FILTER_NEAREST;\n" KERNEL(", read_only image2d_t image",
                                   "    uint4 pixel = read_imageui(image, nearest, (int2)(i % 64, i / 64));\n"
                                   "    data[i] = pixel.x + 3 * pixel.y + 5 * pixel.z + 7 * pixel.w;\n");

static cl_uint sampled(const struct kernel_run *run, cl_uint index)
{
    const cl_uchar *pixel = (const cl_uchar *)&run->data[index];
    return pixel[0] + 3U * pixel[1] + 5U * pixel[2] + 7U * pixel[3];
}

/* The products need up to 53 bits, so a double holds them exactly and a float does not. Getting a 32-bit
 * number back from its square takes 33 good bits of sqrt, of which Mesa's ACO compiler gives about 23. */
static const char products[] = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" KERNEL(
    "", "    double x = data[i] | 0x40000000u, y = i + 0x100000u;\n" SEAL("(uint)(x * (y + 1.0) - x * y)",
                                                                          "(uint)(sqrt(x * x) + 0.5)"));

static cl_uint large_number(const struct kernel_run *run, cl_uint index)
{
    return run->data[index] | 0x40000000U;
}

static const char *wrong_root(const struct kernel_run *run, cl_uint index, cl_uint estimate)
{
    return estimate != (large_number(run, index) & ESTIMATE_MASK) ? "sqrt" : NULL;
}

const struct test_kernel test_kernels[] = {
    {0, "math", scramble, scrambled, .wrong_function = wrong_float_function},
    {CHECK_COSINE, "cosine", cosine, scrambled, .wrong_function = wrong_cosine},
    {CHECK_LOCAL_MEMORY, "local-memory", mirror, .expected = mirrored},
    {CHECK_ATOMICS, "atomics", tally, .expected = tallied},
    {CHECK_IMAGES, "images", sample, .expected = sampled},
    {CHECK_DOUBLES, "doubles", products, large_number, wrong_root,
     .warning = "computes sqrt of doubles with far fewer correct digits than a double has"},
    {0},
};

const struct test_kernel *test_kernel_named(const char *name)
{
    for (const struct test_kernel *test = test_kernels; test->source; test++)
        if (text_equal(test->name, name))
            return test;
    return NULL;
}
