/* Asks a device what it is, and where. */
#include "probe/opencl.h"
#include "util/mem.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* By number, since older OpenCL headers lack the names. */
enum { QUERY_PCI_KHR = 0x410F, QUERY_TOPOLOGY_AMD = 0x4037, QUERY_BUS_NV = 0x4008, TOPOLOGY_PCIE = 1 };
enum { NAME_SIZE = 1024, EXTENSIONS_SIZE = 65536 };

static const char *device_text(const struct opencl *cl, cl_device_id device, cl_device_info what, size_t room)
{
    char *text = mem_alloc(room + 1);
    cl->clGetDeviceInfo(device, what, room, text, NULL);
    return text_trim(text);
}

const char *platform_name(const struct opencl *cl, cl_platform_id platform)
{
    char *name = mem_alloc(NAME_SIZE + 1);
    cl->clGetPlatformInfo(platform, CL_PLATFORM_NAME, NAME_SIZE, name, NULL);
    return name;
}

static void describe_place(const struct opencl *cl, cl_device_id device, struct device_report_doc *report)
{
    const char *extensions = device_text(cl, device, CL_DEVICE_EXTENSIONS, EXTENSIONS_SIZE);
    cl_uint pci[4], bus;
    struct {
        cl_uint type;
        cl_uchar unused[17], bus, device, function;
    } amd;
    if (strstr(extensions, "cl_khr_pci_bus_info") &&
        !cl->clGetDeviceInfo(device, QUERY_PCI_KHR, sizeof(pci), pci, NULL))
        report->address = text_format("%04x:%02x:%02x.%x", pci[0], pci[1], pci[2], pci[3]);
    else if (strstr(extensions, "cl_amd_device_attribute_query") &&
             !cl->clGetDeviceInfo(device, QUERY_TOPOLOGY_AMD, sizeof(amd), &amd, NULL) &&
             amd.type == TOPOLOGY_PCIE)
        report->bus = text_format("%02x", amd.bus);
    /* NVIDIA's slot query is read in two ways, so only the bus is taken. */
    else if (strstr(extensions, "cl_nv_device_attribute_query") &&
             !cl->clGetDeviceInfo(device, QUERY_BUS_NV, sizeof(bus), &bus, NULL))
        report->bus = text_format("%02x", bus);
}

/* Every ICD object starts with its driver's dispatch table, whose second entry is clGetPlatformInfo. */
static const char *driver_library(cl_platform_id platform)
{
    void *const *table = *(void *const *const *)platform;
    Dl_info found;
    char real[PATH_MAX];
    return dladdr(table[1], &found) && realpath(found.dli_fname, real) ? text_copy(real) : NULL;
}

const struct device_report_doc *device_describe(const struct opencl *cl, cl_platform_id platform,
                                                cl_device_id device)
{
    cl_device_type type = 0;
    cl_uint vendor = 0;
    cl_ulong memory = 0;
    cl->clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof(type), &type, NULL);
    cl->clGetDeviceInfo(device, CL_DEVICE_VENDOR_ID, sizeof(vendor), &vendor, NULL);
    cl->clGetDeviceInfo(device, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof(memory), &memory, NULL);
    struct device_facts_doc facts = {
        .name = device_text(cl, device, CL_DEVICE_NAME, NAME_SIZE),
        .platform = platform_name(cl, platform),
        .type = type & CL_DEVICE_TYPE_CPU   ? "cpu"
                : type & CL_DEVICE_TYPE_GPU ? "gpu"
                                            : "other",
        .version = device_text(cl, device, CL_DEVICE_VERSION, NAME_SIZE),
        .driver_version = device_text(cl, device, CL_DRIVER_VERSION, NAME_SIZE),
        .memory = (long long)memory,
        .library = driver_library(platform),
    };
    struct device_report_doc report = {.facts = COPY(facts), .vendor_id = vendor};
    describe_place(cl, device, &report);
    return COPY(report);
}
