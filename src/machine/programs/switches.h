/* A program's own settings that turn OpenCL off, or choose its loader. */
#pragma once

#include "document/devices.h"
#include "machine/programs/program.h"

/* One `switch` of a [program] section that is off. */
struct off_switch {
    const char *key, *on;
    const char *turns_off;    /* "OpenCL", "this driver" or "this device" */
    const char *file;         /* NULL if the value is built into the program, or is in its command */
    const char *lead, *value; /* the text in the file, from the key up to the value, and the value */
    bool is_default;          /* the value is the program's, and not the user's */
};
LIST_TYPE(off_switch_list, const struct off_switch);

/* A loader that a setting or a variable names in place of the usual one. */
struct loader_choice {
    const char *name;  /* NULL if none does */
    const char *where; /* "opencl_library in FILE", or the variable */
};

/* The switches that turn off just this device or its driver, or with NULL those that turn off all OpenCL. For
 * each switch, the first of the `settings` files that has it decides. */
struct off_switch_list switches_off(const struct machine *machine, const struct program *program,
                                    const struct listing_doc *device);
/* What the program's `loader_setting` or `loader_variable` says. */
struct loader_choice switches_loader_choice(const struct machine *machine, const struct program *program);
/* The names that the program gives to dlopen for the loader, in order. Its settings or a variable may choose
 * one. */
struct text_list switches_loader_names(const struct machine *machine, const struct program *program);
/* The last setting of `key` in "key=value" lines or in XML, or NULL. Sets only `lead` and `value`. */
struct off_switch *switch_find(const char *text, const char *key);
