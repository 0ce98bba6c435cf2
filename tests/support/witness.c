/* The least that a program must do to prove that OpenCL works: through the system's loader, build and run one
 * kernel on every device and check its result. It shares no code with oclctl, so it can vouch for it.
 * Prints "platform|device|ok" for each device, and exits 0 if there is one and all pass. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdbool.h>
#include <stdio.h>

enum { ITEMS = 4096, MOST = 128, NAME_SIZE = 256 };

static cl_kernel build_kernel(cl_context context, cl_device_id device)
{
    const char *source =
        "kernel void k(global uint *o) { uint i = get_global_id(0); o[i] = i * 2654435761u + 7; }";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    if (!program || clBuildProgram(program, 1, &device, "", NULL, NULL))
        return NULL;
    return clCreateKernel(program, "k", NULL);
}

static bool kernel_works(cl_device_id device)
{
    cl_uint out[ITEMS] = {0};
    size_t items = ITEMS;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = context ? clCreateCommandQueue(context, device, 0, NULL) : NULL;
    cl_kernel kernel = queue ? build_kernel(context, device) : NULL;
    cl_mem buffer = kernel ? clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof out, NULL, NULL) : NULL;
    if (!buffer || clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer) ||
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL) ||
        clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof out, out, 0, NULL, NULL))
        return false;
    for (cl_uint i = 0; i < ITEMS; i++)
        if (out[i] != i * 2654435761U + 7)
            return false;
    return true;
}

static void try_platform(cl_platform_id platform, unsigned *passed, unsigned *failed)
{
    char platform_name[NAME_SIZE] = "";
    cl_device_id devices[MOST];
    cl_uint count = 0;
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, NAME_SIZE, platform_name, NULL);
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST, devices, &count) || !count) {
        printf("%s||none\n", platform_name);
        return;
    }
    for (cl_uint i = 0; i < count && i < MOST; i++) {
        char name[NAME_SIZE] = "";
        clGetDeviceInfo(devices[i], CL_DEVICE_NAME, NAME_SIZE, name, NULL);
        bool works = kernel_works(devices[i]);
        printf("%s|%s|%s\n", platform_name, name, works ? "ok" : "FAILED");
        ++*(works ? passed : failed);
    }
}

int main(void)
{
    cl_platform_id platforms[MOST];
    cl_uint count = 0;
    unsigned passed = 0, failed = 0;
    clGetPlatformIDs(MOST, platforms, &count);
    for (cl_uint i = 0; i < count && i < MOST; i++)
        try_platform(platforms[i], &passed, &failed);
    return !passed || failed;
}
