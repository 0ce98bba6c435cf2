/* Remembers what has been read of libraries and programs. Drivers share most of their libraries, and one
 * command asks about each many times. No step edits such a file, so a machine shares this with its
 * predictions. */
#pragma once

#include "machine/ldso/binary.h"
#include "machine/machine.h"

/* One path. The members after `kind` are filled in by whoever first wants them. */
struct library_file {
    enum file_kind kind; /* of what the path leads to */
    const struct binary *binary, *with_exports;
    const struct loader *loader;
    const struct known_dependencies *dependencies;
    const char *real;
    const char *program_version; /* "" if the file tells none */
    bool is_trusted;             /* only root can change the file, so this stays true */
};

/* An empty memory, for a machine that is read anew. */
struct library_files *library_files_new(void);
/* Never NULL. A NULL path, here and below, is a file that does not exist. */
struct library_file *library_file(const struct machine *machine, const char *path);
/* What binary_read and tree_resolve give for the path. */
const struct binary *library_binary(const struct machine *machine, const char *path, bool with_exports);
const char *library_real(const struct machine *machine, const char *path);
/* Whether two paths lead to one file. */
bool library_is_same(const struct machine *machine, const char *path, const char *other);
