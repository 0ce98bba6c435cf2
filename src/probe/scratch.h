/* A private directory that any account can read, and that is removed even if this process is killed. */
#pragma once

#include "util/error.h"

#include <sys/types.h>

/* The private temporary directory of one command. Zeroed, it is not made yet. */
struct scratch {
    const char *path; /* NULL until the first scratch_directory */
    pid_t cleaner;
    int lifeline;
    bool is_still_used; /* another process holds the lifeline, and the directory goes when it ends */
    unsigned made;
    struct text_list leftovers; /* directories that systemd has made for probes; removed too */
};

/* A new, empty directory inside the scratch directory. NULL after an error. */
const char *scratch_directory(struct scratch *scratch, struct error *error);
/* Whether a driver could keep its compiled kernels in the scratch directory, and load them. */
bool scratch_can_hold_a_cache(const struct scratch *scratch);
void scratch_remove(struct scratch *scratch);
