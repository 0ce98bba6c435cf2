/* What every measure works with: a device's context and kernels, and the tally.
 * The tally is a buffer in which each work item leaves a number that it can only get by doing all its work,
 * and that the host can work out by a formula. The first failure sticks, and the calls after it do nothing.
 */
#pragma once

#include "probe/opencl.h"

enum kernel_id { KERNEL_MARK, KERNEL_FILL, KERNEL_SUM, KERNEL_FLOATS, KERNEL_DOUBLES, KERNELS };
enum { TALLY_ITEMS = 1 << 20 };

struct rig {
    const struct opencl *cl;
    const struct listed_device *device;
    const struct outcome_doc *failure;
    bool lacked_room; /* the failure is one that a smaller buffer may avoid */
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernels[KERNELS];
    size_t group_size; /* a power of two that every kernel admits */
    cl_mem tally;
    cl_uint *expected, *found; /* the tally as it should be, and as it is */
    double sample_seconds;     /* how long one sample should take */
    size_t room;               /* the largest buffer that may still fit */
    size_t wanted, taken;      /* the size that the measure under way asked for, and that of its buffer */
};

/* Makes the context, the queue and the tally. */
void rig_open(struct rig *rig);
/* Releases all that it holds. A GPU in exclusive mode admits no second context until then. */
void rig_close(struct rig *rig);
/* Notes a call's error. False once anything has failed. */
bool rig_ok(struct rig *rig, cl_int error);
/* Forgets a failure for lack of room, and halves the room. False if that cannot help. */
bool rig_shrink(struct rig *rig);

/* These give NULL after a failure. */
cl_program rig_build(struct rig *rig, const char *source);
cl_kernel rig_kernel(struct rig *rig, cl_program program, const char *name);
cl_mem rig_buffer(struct rig *rig, cl_mem_flags flags, size_t bytes);

/* The arguments of a kernel: its buffers, and then its numbers. */
struct arguments {
    cl_mem buffers[2];
    size_t count;
    cl_uint numbers[6];
};
#define NUMBERS(...) .count = COUNT_OF(((cl_uint[]){__VA_ARGS__})), .numbers = {__VA_ARGS__}

/* Queues a kernel, and does not wait. `items` is a multiple of the group size. */
void rig_launch(struct rig *rig, cl_kernel kernel, size_t items, struct arguments arguments);
/* Waits for the queue, and copies `count` words from word `first` on. */
void rig_read(struct rig *rig, cl_mem buffer, size_t first, size_t count, cl_uint *words);
/* Fails with a wrong result unless the two are equal. */
void rig_compare(struct rig *rig, cl_uint found, cl_uint expected);
/* Fails with a wrong result unless `wrong` is 0. */
void rig_count_wrong(struct rig *rig, size_t wrong, size_t count);
/* Waits until one item of the tally, picked by chance, has arrived and is right, and returns that moment. So
 * a driver gains nothing by calling work done early. Then it checks all the others. */
double rig_collect(struct rig *rig, size_t items);

/* A number that no earlier run has left in a buffer or a cache. */
cl_uint fresh_seed(void);
/* The device's preferred vector width for a type, as one that OpenCL C has. */
cl_uint rig_width(const struct rig *rig, cl_device_info what);
/* A size of which little stays in the cache that the device reports, or `most` if that is less. */
long long rig_bytes_past_cache(const struct rig *rig, long long most);
/* "float4", or "float" for a width of 1. */
const char *vector_type(const char *scalar, cl_uint width);
