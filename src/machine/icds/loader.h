/* The libOpenCL.so.1 that programs get, told from its strings without running it. */
#pragma once

#include "util/list.h"

#define LOADER_STEM "libOpenCL"
#define LOADER_LINK LOADER_STEM ".so"
#define LOADER_NAME LOADER_LINK ".1"

struct machine;

/* Loaders differ in the variables and the .icd files that they accept. */
enum loader_kind { LOADER_OTHER, LOADER_OCL_ICD, LOADER_KHRONOS };

/* A libOpenCL.so.1, and where it looks for ICDs. */
struct loader {
    const char *path; /* NULL when there is none */
    enum loader_kind kind;
    const char *built_in;         /* the vendors directory that it was built with */
    struct text_list further;     /* those that it was built to read after that one */
    bool falls_back;              /* it reads `further` only in place of a `built_in` that does not exist */
    struct text_list directories; /* where it looks, given the variables, in its order */
    const char *vendors;          /* the first of them */
    const char *layers;           /* where it looks for .lay files; NULL if it is too old to */
    bool steerable;               /* OCL_ICD_VENDORS can give it another directory */
};

/* The one that programs get. Its path is NULL if there is none. */
struct loader loader_read(const struct machine *machine);
/* The one at `path`, judged by its file and the machine's variables. */
struct loader loader_inspect(const struct machine *machine, const char *path);
/* Whether a file is named like a loader. A Python wheel's own is called libOpenCL-HASH.so. NULL is not. */
bool is_loader_name(const char *path);
/* Its kind, as `status` shows it. */
const char *loader_kind_name(const struct loader *loader);
/* The OCL_ICD_VENDORS that leads every steerable loader to `directory`. */
const char *loader_vendors_value(const char *directory);
