/* Who is using a GPU at this moment, and how much of it. Asking may wake the GPU. */
#pragma once

#include "machine/machine.h"

struct gpu_usage {
    struct text_list
        holders;   /* the processes that have its nodes open: "trainer (process 123)". Only root sees all. */
    bool reported; /* the kernel driver tells the rest */
    long long used_mib, total_mib;
    int load_percent;
    bool exclusive; /* it admits one process at a time */
};

struct gpu_usage gpu_usage_read(const struct machine *machine, const struct gpu *gpu);
