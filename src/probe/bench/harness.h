/* What every measure works with: a device's kernels, and the tally.
 * The tally is a buffer in which each work item leaves a number that it can only get by doing all its work,
 * and that the host can work out by a formula. */
#pragma once

#include "probe/calls.h"

enum kernel_id { KERNEL_MARK, KERNEL_FILL, KERNEL_SUM, KERNEL_FLOATS, KERNEL_DOUBLES, KERNELS };
enum { TALLY_ITEMS = 1 << 20 };

struct harness {
    struct listed_device *device;
    cl_program program;
    cl_kernel kernels[KERNELS];
    size_t group_size; /* a power of two that every kernel admits */
    cl_mem tally;
    cl_uint *expected, *found; /* the tally as it should be, and as it is */
    double sample_seconds;     /* how long one sample should take */
    size_t room;               /* the largest buffer that may still fit */
    size_t wanted, taken;      /* bytes that the measure under way asked for, and that it got */
};

/* Makes the tally, and seeds fresh_seed. */
void harness_open(struct harness *bench);
/* Releases the kernels, the program and the tally. */
void harness_close(struct harness *bench);
/* After a failure for lack of memory, clears it and halves `room`. False if that cannot help. */
bool harness_shrink(struct harness *bench);

/* Fails the device with a wrong result unless `found` is `expected`. */
void harness_compare(struct harness *bench, cl_uint found, cl_uint expected);
/* Fails the device with a wrong result unless `wrong` is 0. */
void harness_count_wrong(struct harness *bench, size_t wrong, size_t count);
/* Waits until one item of the tally, picked by chance, has arrived and is right, and returns that moment. So
 * a driver gains nothing by calling work done early. Then it checks all the others. */
double harness_collect(struct harness *bench, size_t items);

/* A number that no earlier run has left in a buffer or a cache. */
cl_uint fresh_seed(void);
/* The device's preferred vector width for a type, as one that OpenCL C has. */
cl_uint harness_width(const struct harness *bench, cl_device_info what);
/* A buffer size that is far larger than the device's cache, or `most` if that is less. */
long long harness_bytes_past_cache(const struct harness *bench, long long most);
/* "float4", or "float" for a width of 1. */
const char *vector_type(const char *scalar, cl_uint width);
