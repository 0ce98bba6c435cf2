/* The PCI display devices and accelerators. */
#pragma once

#include "profile/match.h"
#include "util/tree.h"

/* A display or compute device on the PCI bus. */
struct gpu {
    const char *address; /* "0000:03:00.0" */
    const char *name;
    const char *driver; /* NULL when none is bound */
    const char *power;  /* the kernel's word for it, or NULL */
    struct gpu_model model;
    bool asleep, powered_off, passed_through;
    enum tristate resizable_bar;
    struct text_list nodes; /* those that exist */
};
LIST_TYPE(gpu_list, const struct gpu);

/* From /sys, by address. */
struct gpu_list gpus_read(const struct tree *tree, const struct catalog *catalog);
/* Whether its owner would expect OpenCL from it: not a server's console chip, nor a card kept for a guest. */
bool gpu_wants_opencl(const struct gpu *gpu);
/* "Radeon RX 580 at 03:00.0" */
const char *gpu_label(const struct gpu *gpu);
