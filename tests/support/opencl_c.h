/* Enough of OpenCL C, written in C, for the kernels of oclctl and of the witness. fake_compiler.c puts it
 * before each source. If a new kernel fails to build on the fake driver, add what it needs here. */
#include <math.h>
#include <stddef.h>
#include <stdint.h>

typedef unsigned int uint;
typedef int int2 __attribute__((vector_size(8)));
typedef uint uint4 __attribute__((vector_size(16)));
typedef int sampler_t;
/* The width in pixels, then the pixels, of four bytes each. */
typedef const uint *image2d_t;

enum { CLK_LOCAL_MEM_FENCE, CLK_NORMALIZED_COORDS_FALSE, CLK_ADDRESS_CLAMP_TO_EDGE, CLK_FILTER_NEAREST };

/* Every argument is a pointer or a uint, so a word holds it, and a kernel ignores those that it lacks. */
typedef void any_kernel(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t,
                        uintptr_t);

static struct {
    any_kernel *function;
    const uintptr_t *arguments;
    size_t group_size, group_start, next_member, member;
} launch;

/* Runs the items of this group that have not started. Called from a kernel, it returns when all the others
 * have reached the same call. That makes it a barrier, though only for a kernel that has just one. */
static void run_rest_of_group(void)
{
    const uintptr_t *word = launch.arguments;
    size_t caller = launch.member;
    while (launch.next_member < launch.group_size) {
        launch.member = launch.next_member++;
        launch.function(word[0], word[1], word[2], word[3], word[4], word[5], word[6], word[7]);
    }
    launch.member = caller;
}

void run_items(any_kernel *function, const uintptr_t *arguments, size_t items, size_t group_size)
{
    launch.function = function;
    launch.arguments = arguments;
    launch.group_size = group_size;
    for (launch.group_start = 0; launch.group_start < items; launch.group_start += group_size) {
        launch.next_member = 0;
        run_rest_of_group();
    }
}

static uint4 read_imageui(image2d_t image, sampler_t sampler, int2 at)
{
    const uint8_t *pixel = (const uint8_t *)&image[1 + at[1] * image[0] + at[0]];
    return (uint4){pixel[0], pixel[1], pixel[2], pixel[3]};
}

#define kernel
#define global
#define read_only
#define local static
#define constant static const
#define get_global_id(dimension) (launch.group_start + launch.member)
#define get_local_id(dimension) launch.member
#define get_local_size(dimension) launch.group_size
#define barrier(fence) run_rest_of_group()
#define atomic_add(sum, addend) (*(sum) += (addend))
#define min(a, b) ((a) < (b) ? (a) : (b))
#define int2_of(...) ((int2){__VA_ARGS__})
#define uint4_of(...) ((uint4){__VA_ARGS__})
