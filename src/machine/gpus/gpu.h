/* The display devices and accelerators on the PCI bus, and the GPUs inside a system on a chip. */
#pragma once

#include "profile/match.h"
#include "util/tree.h"

/* One of them. */
struct gpu {
    const char
        *address;       /* "0000:03:00.0"; off the PCI bus the kernel's name for it, such as "fb000000.gpu" */
    const char *name;   /* see gpus/name.h */
    const char *driver; /* NULL when none is bound */
    const char *power;  /* the kernel's word for it, or NULL */
    struct gpu_model model;
    bool asleep, powered_off, passed_through;
    enum tristate resizable_bar;
    struct text_list nodes;        /* those that exist */
    struct text_list render_nodes; /* those that the kernel has for it, which /dev may lack */
    const char *folder;            /* in /sys; NULL for one that only its node tells of */
    const char *compatible;        /* its most exact name in the device tree, or NULL */
};
LIST_TYPE(gpu_list, const struct gpu);

/* From /sys, by address, those on the PCI bus first. */
struct gpu_list gpus_read(const struct tree *tree, const struct catalog *catalog);
/* Whether its owner would expect OpenCL from it: not a server's console chip, nor a card kept for a guest. */
bool gpu_wants_opencl(const struct gpu *gpu);
