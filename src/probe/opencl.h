/* Inside the probe child: the loader's entry points, and the pipe to the parent. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include "document/message.h"

#include <CL/cl.h>

// clang-format off
#define OPENCL_FUNCTIONS(F) \
    F(clGetPlatformIDs) F(clGetPlatformInfo) F(clGetDeviceIDs) F(clGetDeviceInfo) F(clCreateContext) \
    F(clCreateCommandQueue) F(clCreateProgramWithSource) F(clBuildProgram) F(clGetProgramBuildInfo) \
    F(clCreateKernel) F(clCreateBuffer) F(clSetKernelArg) F(clEnqueueNDRangeKernel) F(clEnqueueReadBuffer) \
    F(clReleaseMemObject) F(clReleaseKernel) F(clReleaseProgram) F(clReleaseCommandQueue) F(clReleaseContext)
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
const struct outcome_doc *outcome_new(const char *outcome, cl_int error, const char *detail);
/* Sends one line to oclctl. */
void message_send(struct message_doc message);
/* Tells which step comes next, so that oclctl knows where a crash or a hang was. */
void message_step(const char *step);

/* Asks a device what it is, and where. */
const struct device_report_doc *device_describe(const struct opencl *cl, cl_platform_id platform,
                                                cl_device_id device);
/* Its CL_PLATFORM_NAME. */
const char *platform_name(const struct opencl *cl, cl_platform_id platform);
/* Does one job with one device. */
typedef const struct outcome_doc *device_job(const struct opencl *cl, cl_platform_id platform,
                                             cl_device_id device);
/* Builds and runs the test kernel, and checks its result. */
device_job kernel_test;
