/* What is known of the files that libraries are looked for in. Drivers share most of their libraries, and one
 * command asks about each many times, so a machine and its predictions read each once. No step edits them. */
#pragma once

#include "machine/ldso/binary.h"
#include "machine/machine.h"

/* One path. The members after `kind` are filled in when they are first wanted. */
struct library_file {
    enum file_kind kind; /* of what it leads to */
    const struct binary *binary, *with_exports;
    const struct loader *loader;
    const char *real;
    bool is_trusted; /* only root can change it, so that stays true */
};

/* For a machine that is read anew. */
struct library_files *library_files_new(void);
/* Never NULL. */
struct library_file *library_file(const struct machine *machine, const char *path);
/* As binary_read and tree_resolve would give. */
const struct binary *library_binary(const struct machine *machine, const char *path, bool with_exports);
const char *library_real(const struct machine *machine, const char *path);
