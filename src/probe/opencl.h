/* Inside the probe child: the loader's entry points, and the pipe to the parent. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include "util/doc.h"

#include <CL/cl.h>

// clang-format off
#define OPENCL_FUNCTIONS(F) \
    F(clGetPlatformIDs) F(clGetPlatformInfo) F(clGetDeviceIDs) F(clGetDeviceInfo) F(clCreateContext) \
    F(clCreateCommandQueue) F(clCreateProgramWithSource) F(clBuildProgram) F(clGetProgramBuildInfo) \
    F(clCreateKernel) F(clCreateBuffer) F(clSetKernelArg) F(clEnqueueNDRangeKernel) F(clEnqueueReadBuffer) \
    F(clReleaseMemObject) F(clReleaseKernel) F(clReleaseProgram) F(clReleaseCommandQueue) F(clReleaseContext)
// clang-format on

struct opencl {
#define DECLARE(name) __typeof__(name) *name; // NOLINT(bugprone-macro-parentheses)
    OPENCL_FUNCTIONS(DECLARE)
#undef DECLARE
};

/* Returns dlerror's text, or NULL when it went well. */
const char *opencl_open(const char *loader, struct opencl *cl);

json_t *message_new(const char *kind, const char *name);
json_t *message_outcome(const char *kind, const char *outcome, cl_int error, const char *detail);
void message_send(const json_t *message);
void message_step(const char *step);

/* The "device" message. */
json_t *device_describe(const struct opencl *cl, cl_platform_id platform, cl_device_id device);
const char *platform_name(const struct opencl *cl, cl_platform_id platform);
/* Does one job with one device, and returns the "tested" message. */
typedef json_t *device_job(const struct opencl *cl, cl_platform_id platform, cl_device_id device);
/* Builds and runs the test kernel, and checks its result. */
device_job kernel_test;
