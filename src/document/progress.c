#include "document/progress.h"

void progress_emit(const struct progress *progress, struct event_doc event)
{
    if (progress && progress->report)
        progress->report(&event, progress->context);
}

void progress_activity(const struct progress *progress, const char *text)
{
    progress_emit(progress, (struct event_doc){.event = EVENT_ACTIVITY, .text = text});
}
