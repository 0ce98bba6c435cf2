/* The libOpenCL.so.1 that programs get, told from its strings without running it. */
#pragma once

#include "util/list.h"

#define LOADER_NAME "libOpenCL.so.1"

struct machine;

enum loader_kind { LOADER_OTHER, LOADER_OCL_ICD, LOADER_KHRONOS };

struct loader {
    const char *path; /* NULL when there is none */
    enum loader_kind kind;
    const char *built_in; /* the vendors directory that it was built with */
    const char *vendors;  /* where it looks, given the variables */
    const char *layers;   /* where it looks for .lay files; NULL if it is too old to */
    bool steerable;       /* OCL_ICD_VENDORS can give it another directory */
};

struct loader loader_read(const struct machine *machine);
struct loader loader_inspect(const struct machine *machine, const char *path);
const char *loader_kind_name(const struct loader *loader);
bool loader_reads_system_vendors(const struct machine *machine);
/* The OCL_ICD_VENDORS that leads every steerable loader to `directory`. */
const char *loader_vendors_value(const char *directory);
