/* The firmware files that the kernel loads for a GPU that is not on the PCI bus. */
#pragma once

#include "machine/machine.h"

/* One file that the kernel may ask for. */
struct firmware {
    const char *name;  /* as the kernel asks for it; may be a pattern */
    const char *path;  /* where it would find it, or NULL */
    bool optional;     /* only some models or kernels ask for it */
    bool in_container; /* the kernel takes it from the host, whose files are out of sight */
};
LIST_TYPE(firmware_list, const struct firmware);

/* The files that the catalog and the board's device tree name. */
struct firmware_list firmware_of(const struct machine *machine, const struct gpu *gpu);
