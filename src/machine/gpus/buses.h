/* Between gpu.c and the reader of each bus. */
#pragma once

#include "machine/gpus/gpu.h"

/* A pattern for the folders of all devices that have a render node. */
#define RENDER_DEVICES "/sys/class/drm/renderD*/device"

/* Unsorted. */
struct gpu_list gpus_on_pci(const struct tree *tree, const struct catalog *catalog);
struct gpu_list gpus_on_platform(const struct tree *tree, const struct catalog *catalog);

/* The kernel driver that is bound to the device with this folder in /sys, or NULL. */
const char *device_driver(const struct tree *tree, const char *folder);
/* Fills in its driver and its nodes. One with no folder keeps the driver that it has. */
void gpu_read_driver(struct gpu *gpu, const struct tree *tree, const struct catalog *catalog);
