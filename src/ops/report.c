/* `report`. */
#include "ops/report.h"

#include "ops/ops.h"
#include "ops/scrub.h"
#include "util/mem.h"

#include <time.h>

static const char *time_now(void)
{
    char text[sizeof("2000-01-01T00:00:00Z")];
    struct tm parts;
    strftime(text, sizeof(text), "%FT%TZ", gmtime_r(&(time_t){time(NULL)}, &parts));
    return text_copy(text);
}

json_t *op_report(struct session *session, struct text_list arguments)
{
    static const struct {
        const char *key;
        operation *operate;
    } parts[] = {{"status", op_status}, {"doctor", op_doctor}, {"profile_match", op_profile_match}};
    session->scrubber = scrubber_new(session->catalog, &session->view, session->options.root);
    /* A name that is also a word, such as "test", could not be picked out of a sentence afterwards. */
    if (session->view.uid != 0)
        session->view.user = SCRUBBED_USER;
    json_t *report = json_pack("{s:s, s:i, s:s, s:s, s:b}", "kind", REPORT_KIND, "format", REPORT_FORMAT,
                               "version", OCLCTL_VERSION, "time", time_now(), "sample", false);
    FOR_EACH_ROW (part, parts) {
        json_t *document = part->operate(session, arguments);
        if (!document)
            return NULL;
        doc_set(document, "warnings", doc_strings(session->warnings));
        session->warnings = (struct text_list){0};
        doc_set(report, part->key, document);
    }
    /* A report of a broken machine is a good report. */
    session->check_failed = false;
    return report;
}
