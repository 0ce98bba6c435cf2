/* Asks a device what it is, where it is, and what it can do. */
#include "probe/opencl.h"
#include "util/mem.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>

/* By number, since older OpenCL headers lack the names. */
enum { QUERY_PCI_KHR = 0x410F, QUERY_TOPOLOGY_AMD = 0x4037, QUERY_BUS_NV = 0x4008, TOPOLOGY_PCIE = 1 };
enum { QUERY_IL_VERSION = 0x105B };
/* All of a device's texts must fit in one message. */
enum { NAME_SIZE = 1024, EXTENSIONS_SIZE = 16384 };

static const char *device_text(const struct listed_device *device, cl_device_info what, size_t room)
{
    char *text = mem_alloc(room + 1);
    device->cl->clGetDeviceInfo(device->id, what, room, text, NULL);
    return text_trim(text);
}

const char *platform_text(const struct opencl *cl, cl_platform_id platform, cl_platform_info what)
{
    char *text = mem_alloc(NAME_SIZE + 1);
    cl->clGetPlatformInfo(platform, what, NAME_SIZE, text, NULL);
    return text;
}

static void describe_place(const struct opencl *cl, cl_device_id device, struct device_report_doc *report)
{
    struct text_list extensions = report->can->extensions;
    cl_uint pci[4], bus;
    struct {
        cl_uint type;
        cl_uchar unused[17], bus, device, function;
    } amd;
    if (list_has_text(extensions, "cl_khr_pci_bus_info") &&
        !cl->clGetDeviceInfo(device, QUERY_PCI_KHR, sizeof(pci), pci, NULL))
        report->address = text_format("%04x:%02x:%02x.%x", pci[0], pci[1], pci[2], pci[3]);
    else if (list_has_text(extensions, "cl_amd_device_attribute_query") &&
             !cl->clGetDeviceInfo(device, QUERY_TOPOLOGY_AMD, sizeof(amd), &amd, NULL) &&
             amd.type == TOPOLOGY_PCIE)
        report->bus = text_format("%02x", amd.bus);
    /* NVIDIA's slot query is read in two ways, so only the bus is taken. */
    else if (list_has_text(extensions, "cl_nv_device_attribute_query") &&
             !cl->clGetDeviceInfo(device, QUERY_BUS_NV, sizeof(bus), &bus, NULL))
        report->bus = text_format("%02x", bus);
}

/* Every ICD object starts with its driver's dispatch table, whose second entry is clGetPlatformInfo. */
const char *platform_library(cl_platform_id platform)
{
    void *const *table = *(void *const *const *)platform;
    Dl_info found;
    char real[PATH_MAX];
    return dladdr(table[1], &found) && realpath(found.dli_fname, real) ? text_copy(real) : NULL;
}

void *device_value(const struct listed_device *device, cl_device_info what, void *value, size_t size)
{
    device->cl->clGetDeviceInfo(device->id, what, size, value, NULL);
    return value;
}

static const struct capabilities_doc *describe_capabilities(const struct listed_device *device)
{
    const struct opencl *cl = device->cl;
    struct text_list extensions = text_split(device_text(device, CL_DEVICE_EXTENSIONS, EXTENSIONS_SIZE), " ");
    const char *languages = device_text(device, QUERY_IL_VERSION, NAME_SIZE);
    return MAKE(capabilities_doc, .platform_index = device->platform_index, .device_index = device->index,
                .vendor = device_text(device, CL_DEVICE_VENDOR, NAME_SIZE),
                .platform_vendor = platform_text(cl, device->platform, CL_PLATFORM_VENDOR),
                .platform_version = text_trim(platform_text(cl, device->platform, CL_PLATFORM_VERSION)),
                .c_version = device_text(device, CL_DEVICE_OPENCL_C_VERSION, NAME_SIZE),
                .profile = device_text(device, CL_DEVICE_PROFILE, NAME_SIZE),
                .compute_units = DEVICE_NUMBER(device, cl_uint, CL_DEVICE_MAX_COMPUTE_UNITS),
                .clock_mhz = DEVICE_NUMBER(device, cl_uint, CL_DEVICE_MAX_CLOCK_FREQUENCY),
                .max_allocation = DEVICE_NUMBER(device, cl_ulong, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                .local_memory = DEVICE_NUMBER(device, cl_ulong, CL_DEVICE_LOCAL_MEM_SIZE),
                .local_memory_dedicated =
                    DEVICE_NUMBER(device, cl_uint, CL_DEVICE_LOCAL_MEM_TYPE) == CL_LOCAL,
                .constant_buffer = DEVICE_NUMBER(device, cl_ulong, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
                .max_group_size = DEVICE_NUMBER(device, size_t, CL_DEVICE_MAX_WORK_GROUP_SIZE),
                .images = DEVICE_NUMBER(device, cl_bool, CL_DEVICE_IMAGE_SUPPORT),
                .fp64 = list_has_text(extensions, "cl_khr_fp64") ||
                        DEVICE_NUMBER(device, cl_device_fp_config, CL_DEVICE_DOUBLE_FP_CONFIG),
                .fp16 = list_has_text(extensions, "cl_khr_fp16"), .spirv = text_contains(languages, "SPIR-V"),
                .available = DEVICE_NUMBER(device, cl_bool, CL_DEVICE_AVAILABLE),
                .compiler = DEVICE_NUMBER(device, cl_bool, CL_DEVICE_COMPILER_AVAILABLE),
                .little_endian = DEVICE_NUMBER(device, cl_bool, CL_DEVICE_ENDIAN_LITTLE),
                .il_versions = text_split(languages, " "), .extensions = extensions);
}

const struct device_report_doc *device_describe(const struct listed_device *device)
{
    long long type = DEVICE_NUMBER(device, cl_device_type, CL_DEVICE_TYPE);
    struct device_facts_doc facts = {
        .name = device_text(device, CL_DEVICE_NAME, NAME_SIZE),
        .platform = platform_text(device->cl, device->platform, CL_PLATFORM_NAME),
        .type = type & CL_DEVICE_TYPE_CPU   ? DEVICE_CPU
                : type & CL_DEVICE_TYPE_GPU ? DEVICE_GPU
                                            : DEVICE_OTHER,
        .version = device_text(device, CL_DEVICE_VERSION, NAME_SIZE),
        .driver_version = device_text(device, CL_DRIVER_VERSION, NAME_SIZE),
        .memory = DEVICE_NUMBER(device, cl_ulong, CL_DEVICE_GLOBAL_MEM_SIZE),
        .library = platform_library(device->platform),
    };
    struct device_report_doc report = {.facts = COPY(facts),
                                       .can = describe_capabilities(device),
                                       .vendor_id = DEVICE_NUMBER(device, cl_uint, CL_DEVICE_VENDOR_ID)};
    describe_place(device->cl, device->id, &report);
    return COPY(report);
}
