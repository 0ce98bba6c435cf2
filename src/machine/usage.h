/* Who is using a GPU at this moment, and how much of it. Asking may wake the GPU. */
#pragma once

#include "machine/machine.h"

/* The numbers are 0 unless `reported`. */
struct gpu_usage {
    /* the processes that have its nodes open: "trainer (process 123)". Only root sees all. */
    struct text_list holders;
    bool held_for_work; /* one of them is not the display's */
    bool reported;      /* the kernel driver tells the rest */
    long long used_mib, total_mib;
    int load_percent;
    bool exclusive; /* it admits one process at a time */
};

/* Reads /proc, and asks the kernel driver where it has a way to be asked. */
struct gpu_usage gpu_usage_read(const struct machine *machine, const struct gpu *gpu);
