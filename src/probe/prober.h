/* Runs probe children, a bounded number at a time, and remembers what they found. */
#pragma once

#include "probe/result.h"
#include "probe/stage.h"
#include "util/progress.h"

enum { DEFAULT_TIMEOUT_SECONDS = 20, CHILDREN_MAX = 8 };

struct prober {
    struct view view;
    double timeout;
    bool allow_unsafe;
    const struct progress *progress;
    struct error error; /* set once a probe could not be run, or was interrupted; results are then void */
    struct scratch scratch;
    struct list known; /* struct job */
    struct list hung;  /* the drivers that have already cost a timeout */
};

struct job {
    const struct machine *machine;
    const char *file; /* the ICD, for progress; NULL when there are several */
    struct list argv;
    struct stage stage;
    const char *key; /* equal for jobs that must find the same */
    struct probe_result *result;
};

/* Fills in every result that is still NULL. */
void prober_run(struct prober *prober, struct list jobs);
/* After a write, which keys do not show. Unless libraries have moved (`everything`), what single drivers did
 * on the real machine still holds. */
void prober_forget(struct prober *prober, bool everything);
bool prober_ok(const struct prober *prober, struct error *error);
