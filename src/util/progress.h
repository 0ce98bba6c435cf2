/* The one callback through which blocking work reports. Events are JSON objects with an "event" key. */
#pragma once

#include "util/doc.h"

struct progress {
    void (*report)(json_t *event, void *context);
    void *context;
};

void progress_emit(const struct progress *progress, const char *kind, json_t *data);
/* A "stage" event: what is being done now, as a phrase. */
void progress_activity(const struct progress *progress, const char *text);
