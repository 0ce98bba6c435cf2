/* Inside the probe child: the loader's entry points, and the pipe to the parent. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS /* clCreateImage2D, which every loader has */
#include "document/message.h"

#include <CL/cl.h>

// clang-format off
#define OPENCL_FUNCTIONS(F) \
    F(clGetPlatformIDs) F(clGetPlatformInfo) F(clGetDeviceIDs) F(clGetDeviceInfo) F(clCreateContext) \
    F(clCreateCommandQueue) F(clCreateProgramWithSource) F(clBuildProgram) F(clGetProgramBuildInfo) \
    F(clCreateKernel) F(clCreateBuffer) F(clSetKernelArg) F(clEnqueueNDRangeKernel) F(clEnqueueReadBuffer) \
    F(clReleaseMemObject) F(clReleaseKernel) F(clReleaseProgram) F(clReleaseCommandQueue) F(clReleaseContext) \
    F(clGetKernelWorkGroupInfo) F(clCreateImage2D) F(clEnqueueWriteBuffer) F(clEnqueueMapBuffer) \
    F(clEnqueueUnmapMemObject) F(clFinish)
// clang-format on

/* The loader's functions, found with dlsym. */
struct opencl {
#define DECLARE(name) __typeof__(name) *name; // NOLINT(bugprone-macro-parentheses)
    OPENCL_FUNCTIONS(DECLARE)
#undef DECLARE
};

/* Returns dlerror's text, or NULL when it went well. */
const char *opencl_open(const char *loader, struct opencl *cl);

/* An outcome for a message. `error` is CL_SUCCESS where no call failed. */
const struct outcome_doc *outcome_new(enum outcome outcome, cl_int error, const char *detail);
/* Sends one line to oclctl. */
void message_send(struct message_doc message);
/* Tells which step comes next, so that oclctl knows where a crash or a hang was. */
void message_step(enum stage step);

/* One device, as a job gets it. */
struct listed_device {
    const struct opencl *cl;
    cl_platform_id platform;
    cl_device_id id;
    cl_uint platform_index, index;
    const struct device_report_doc *report; /* NULL until it is described */
};

/* Asks a device what it is, where it is, and what it can do. */
const struct device_report_doc *device_describe(const struct listed_device *device);
/* A query may give four bytes or eight. What a driver does not answer is 0. */
#define DEVICE_NUMBER(device, type, what) \
    ((long long)*(type *)device_value(device, what, &(type){0}, sizeof(type)))
void *device_value(const struct listed_device *device, cl_device_info what, void *value, size_t size);
/* A context for it alone. */
cl_context device_context(const struct listed_device *device, cl_int *error);
/* The start of what its compiler said of the program. */
const char *device_build_log(const struct listed_device *device, cl_program program);
/* `size`, halved until the kernel admits work groups of it. */
size_t device_group_size(const struct listed_device *device, cl_kernel kernel, size_t size);
/* Its CL_PLATFORM_NAME. */
const char *platform_name(const struct opencl *cl, cl_platform_id platform);
/* The real path of its driver, or NULL. */
const char *platform_library(cl_platform_id platform);
/* Does one job with one device. `checks` is a set of enum check. */
typedef const struct outcome_doc *device_job(const struct listed_device *device, unsigned checks);
/* Builds and runs the test kernel and those of the checks, and verifies their results. */
device_job kernel_test;
/* Measures the device's speed, and checks every result. */
device_job bench_device;
