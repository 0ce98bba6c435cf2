/* Layers: libraries that the loader puts between every program and every driver. */
#pragma once

#include "machine/machine.h"

struct layer {
    const char *file;     /* the path of its .lay file; NULL for one that OPENCL_LAYERS names */
    const char *library;  /* as written */
    const char *resolved; /* as ld.so would find it; NULL when it would not */
};
LIST_TYPE(layer_list, const struct layer);

/* The layers that `loader` loads, in its order. */
struct layer_list layers_read(const struct machine *machine, const struct loader *loader);
/* The variables that make a loader take just these layers, as assignment_merge takes them. */
struct text_list layers_variables(struct layer_list layers);
