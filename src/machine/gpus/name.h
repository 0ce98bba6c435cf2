/* What oclctl calls a GPU. It starts with the name in pci.ids or in the profiles. Where that tells no single
 * product, the GPU takes the name that a driver gives it, as soon as any probe has listed it. */
#pragma once

#include "machine/gpus/gpu.h"

/* The name to use for a GPU called `name` once a driver has listed it as `device_name`. */
const char *gpu_better_name(const char *name, const char *device_name);
/* "Radeon RX 580 at 03:00.0" */
const char *gpu_label(const struct gpu *gpu);
/* The same for a GPU or a device in a document. With no address it is the name alone. */
const char *name_at(const char *name, const char *address);
/* With a long run of bare model numbers cut to "Radeon RX 470/../590". */
const char *short_name(const char *name);
/* "03:00.0", without the usual PCI domain. */
const char *short_address(const char *address);
