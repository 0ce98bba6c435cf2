#include "util/progress.h"

void progress_emit(const struct progress *progress, const char *kind, json_t *data)
{
    if (!progress || !progress->report)
        return;
    json_t *event = json_object();
    doc_set_text(event, "event", kind);
    doc_set(event, "data", data);
    progress->report(event, progress->context);
}

void progress_activity(const struct progress *progress, const char *text)
{
    progress_emit(progress, "stage", doc_string(text));
}
