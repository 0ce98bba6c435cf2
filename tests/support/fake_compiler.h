/* The fake driver's compiler. It builds a kernel's source as C, with this machine's cc, and loads the result.
 * A real one takes a hundred times as long to start, which was most of the time of most tests. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { KERNEL_ARGUMENTS_MAX = 8 };

/* A library for dlsym with each kernel and `run_items`. NULL if it does not build; cc says why on stderr. */
void *compile_source(const char *source);

typedef void item_runner(void *kernel, const uintptr_t *arguments, size_t items, size_t group_size);
