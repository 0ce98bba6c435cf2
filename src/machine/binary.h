/* What a shared library's headers say, read with libelf. Nothing is loaded. */
#pragma once

#include "util/tree.h"

/* What an ELF file says of itself. */
struct binary {
    const char *problem;  /* why this machine could not load it, or NULL */
    bool foreign;         /* for another CPU or word size: ld.so passes over it */
    bool other_word_size; /* so 32-bit programs may well load it */
    const char *soname;
    struct text_list needed, run_path;
    bool is_driver, is_loader;
};

/* `with_exports` also sets is_driver and is_loader, which takes longer. */
struct binary binary_read(const struct tree *tree, const char *path, bool with_exports);
