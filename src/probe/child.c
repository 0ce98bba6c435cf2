#include "probe/child.h"

#include "probe/opencl.h"
#include "probe/result.h"

#include <dlfcn.h>
#include <fcntl.h>

enum { PLATFORMS_MAX = 1024, PLATFORM_NOT_FOUND = -1001 };

/* The loader passes over a driver that does not load, in silence. Loading it first gets the reason. */
static const char *load_driver(const char *library, bool lazily)
{
    void *handle = dlopen(library, lazily ? RTLD_LAZY : RTLD_NOW);
    if (!handle)
        return dlerror();
    if (!dlsym(handle, "clGetExtensionFunctionAddress"))
        return text_format("%s is not an OpenCL driver: it does not export clGetExtensionFunctionAddress",
                           library);
    return NULL;
}

static bool load(int argc, char **argv, struct opencl *cl)
{
    message_step("load");
    const char *loader_problem = opencl_open(argv[1], cl), *problem = loader_problem;
    if (!problem && argc > 3)
        problem = load_driver(argv[2], text_equal(argv[3], "lazy"));
    if (!problem)
        return true;
    json_t *message = message_outcome("failure", "load-failed", CL_SUCCESS, problem);
    doc_set_flag(message, "loader", loader_problem != NULL);
    message_send(message);
    return false;
}

static void test_platform(const struct opencl *cl, cl_platform_id platform)
{
    cl_device_id devices[PROBE_DEVICES_MAX];
    cl_uint count = 0;
    message_step("devices");
    message_send(message_new("platform", platform_name(cl, platform)));
    cl_int error = cl->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, PROBE_DEVICES_MAX, devices, &count);
    if (error && error != CL_DEVICE_NOT_FOUND)
        message_send(message_outcome("failure", "no-devices", error, NULL));
    for (cl_uint i = 0; !error && i < count && i < PROBE_DEVICES_MAX; i++) {
        message_step("devices");
        message_send(device_describe(cl, platform, devices[i]));
        message_send(kernel_test(cl, platform, devices[i]));
    }
}

static void test_platforms(const struct opencl *cl)
{
    cl_platform_id platforms[PLATFORMS_MAX];
    cl_uint count = 0;
    message_step("platform");
    cl_int error = cl->clGetPlatformIDs(PLATFORMS_MAX, platforms, &count);
    if (error)
        message_send(
            message_outcome("failure", error == PLATFORM_NOT_FOUND ? "no-devices" : "failed", error, NULL));
    for (cl_uint i = 0; !error && i < count && i < PLATFORMS_MAX; i++)
        test_platform(cl, platforms[i]);
}

int probe_child_main(int argc, char **argv)
{
    struct opencl cl;
    if (argc < 2 || fcntl(PROBE_MESSAGE_FD, F_SETFD, FD_CLOEXEC) < 0)
        return EXIT_USAGE;
    if (load(argc, argv, &cl))
        test_platforms(&cl);
    message_send(message_new("done", NULL));
    return EXIT_DONE;
}
