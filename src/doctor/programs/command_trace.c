#include "doctor/programs/command_trace.h"

#include "machine/ldso/binary.h"
#include "machine/ldso/linkage.h"
#include "util/files.h"
#include "util/mem.h"

#include <string.h>

bool trace_has_started(const struct machine *machine, const struct trace *trace, const char *real)
{
    return LIST_ANY(path, trace->started, text_equal(tree_resolve(&machine->tree, path), real));
}

/* A library with a loader built in exports the same functions as a driver. */
static bool is_driver(const struct machine *machine, const char *path)
{
    static const char vendors[] = "OpenCL/vendors";
    struct binary binary = binary_read(&machine->tree, path, true);
    return binary.is_driver && !binary.is_loader && !is_loader_name(path) &&
           !file_holds(tree_host(&machine->tree, path), vendors, strlen(vendors));
}

struct icd_list trace_own_drivers(const struct machine *machine, const struct trace *trace)
{
    struct icd_list drivers = {0};
    bool has_own = false;
    FOR_EACH (path, trace->started) {
        const char *real = tree_resolve(&machine->tree, path);
        const struct icd *registered = DOC_FIND(icds_enabled(machine->icds), real, real);
        if (!real || (!registered && !is_driver(machine, path)))
            continue;
        has_own |= !registered;
        list_add(&drivers, registered ? registered
                                      : MAKE(icd, path_name(path), path, path, .enabled = true,
                                             .library = path, .resolved = path, .real = real));
    }
    return LIST_IF(has_own, drivers);
}

const char *trace_sought_loader(const struct trace *trace)
{
    return LIST_FIND(name, LIST_IF(trace, trace->sought), text_starts(name, "libOpenCL"));
}

const char *trace_lack(const struct machine *machine, const struct trace *trace)
{
    FOR_EACH (icd, machine->icds)
        if (trace_has_started(machine, trace, icd->real))
            return NULL;
    if (linkage_seen(machine, trace->mapped).loader || trace_own_drivers(machine, trace).count)
        return NULL;
    const char *name = trace_sought_loader(trace);
    return name ? text_format("it looked for %s, and loaded no OpenCL loader", name)
                : "it was not seen to load OpenCL";
}
