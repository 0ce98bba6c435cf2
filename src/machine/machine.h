/* What is there. Reading a machine loads no driver and wakes no GPU. */
#pragma once

#include "machine/gpu.h"
#include "machine/icd.h"
#include "machine/ldcache.h"
#include "machine/ldconf.h"
#include "machine/loader.h"
#include "machine/os.h"

struct machine {
    const struct catalog *catalog;
    struct tree tree;
    struct os os;
    struct list gpus;  /* struct gpu, by address */
    struct list icds;  /* struct icd, by file name */
    struct list cache; /* struct cached_library */
    struct ldconf ldconf;
    struct loader loader;
    struct list login;     /* the assignments in /etc/environment */
    struct list shell;     /* the caller's environment; empty in the view of a fresh login */
    struct list variables; /* both together */

    /* Set only on what a plan would make of a machine. */
    const struct machine *real;
    struct list moves; /* struct library_move */
    bool rebuilds_cache;
};

struct machine *machine_read(const struct catalog *catalog, const char *root, struct list shell,
                             struct error *error);
/* After a change. It keeps the same struct gpu objects, by whose identity devices are compared. */
struct machine *machine_reread(const struct machine *machine);
/* Reads again all that depends on `tree`, `cache` and `shell`, in a copy whose owner has changed them. */
void machine_refresh(struct machine *machine);
struct machine *machine_copy(const struct machine *machine);
struct machine *machine_with_shell(const struct machine *machine, struct list shell);
const struct machine *machine_real(const struct machine *machine);
struct situation machine_situation(const struct machine *machine, const struct gpu *gpu, const char *version);
