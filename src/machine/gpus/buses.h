/* Finds the GPUs on each kind of bus, in no order. */
#pragma once

#include "machine/gpus/gpu.h"

struct gpu_list gpus_on_pci(const struct tree *tree, const struct catalog *catalog);
struct gpu_list gpus_on_platform(const struct tree *tree, const struct catalog *catalog);
