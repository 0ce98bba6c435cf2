/* Test results and findings. */
#include "cli/show.h"

enum { LOG_LINES_SHOWN = 12, OUTPUT_LINES_SHOWN = 5 };

void show_names(const json_t *document)
{
    const char *name;
    json_t *files, *names = doc_get(document, "names");
    json_object_foreach (names, name, files) {
        const char *meant = text_join(doc_texts(names, name), ", ");
        if (!text_equal(meant, name))
            out_line(0, "%s means %s.", name, meant);
    }
}

const char *result_text(const json_t *result)
{
    struct text_list devices = {0};
    if (!doc_is(result, "outcome", "passed"))
        return doc_text(result, "summary");
    DOC_EACH (device, result, "devices")
        list_add(&devices, doc_has(device, "gpu")
                               ? text_format("%s at %s", doc_text(device, "name"), doc_text(device, "gpu"))
                               : doc_text(device, "name"));
    return text_format("passed on %s (%.1f s)", text_join(devices, ", "),
                       (double)doc_number(result, "milliseconds") / 1000);
}

const char *together_text(const json_t *together)
{
    size_t count = doc_count(together, "devices");
    if (!doc_is(together, "outcome", "passed") && !doc_is(together, "outcome", "no-devices"))
        return doc_text(together, "summary");
    if (doc_count(together, "missing"))
        return text_format("programs do not get %s", text_join(doc_texts(together, "missing"), ", "));
    return count ? text_format("passed on %zu device%s", count, text_plural(count)) : "no devices";
}

void show_results(int indent, const json_t *test)
{
    struct table_row_list rows = {0};
    DOC_EACH (icd, test, "icds")
        out_add_row(&rows, TEXTS(doc_text(icd, "file"), result_text(icd)));
    out_add_row(&rows, TEXTS("all together", together_text(doc_get(test, "together"))));
    out_table(indent, rows);
}

static void show_excerpt(const char *heading, struct text_list lines, size_t first, size_t most)
{
    if (lines.count)
        out_heading(heading);
    for (size_t i = first; i < lines.count && i < first + most; i++)
        out_line(2, "%.400s", lines.items[i]);
}

static void show_failure(const char *who, const json_t *result)
{
    struct text_list log = text_split(doc_text(result, "detail"), "\n"),
                     output = text_split(doc_text(result, "output"), "\n");
    if (doc_is(result, "outcome", "no-devices"))
        return;
    if (log.count > 1 || doc_has(result, "error"))
        show_excerpt(text_format("The log of %s", who), log, 0, LOG_LINES_SHOWN);
    show_excerpt(text_format("The last output of %s", who), output,
                 output.count > OUTPUT_LINES_SHOWN ? output.count - OUTPUT_LINES_SHOWN : 0,
                 OUTPUT_LINES_SHOWN);
}

void show_test(const json_t *document)
{
    bool all_work_alone = true;
    show_names(document);
    FOR_EACH (note, doc_texts(document, "notes"))
        out_line(0, "%s", note);
    out_line(0, "The test kernel, as %s:", doc_text(doc_get(document, "view"), "user"));
    show_results(2, document);
    DOC_EACH (icd, document, "icds") {
        show_failure(doc_text(icd, "file"), icd);
        all_work_alone &= doc_is(icd, "outcome", "passed") || doc_is(icd, "outcome", "no-devices");
    }
    if (all_work_alone)
        show_failure("all together", doc_get(document, "together"));
    if (!doc_flag(document, "passed"))
        out_heading("The test failed. 'oclctl doctor' looks for the cause.");
}

void show_advice(int indent, struct json_list advice)
{
    int number = 0;
    FOR_EACH (step, advice) {
        struct table_row_list rows = {0};
        out_add_row(&rows,
                    TEXTS(text_format("%d.", ++number),
                          text_format("%s%s", doc_text(step, "text"), doc_has(step, "command") ? ":" : "")));
        out_table(indent, rows);
        if (doc_has(step, "command"))
            out_command(indent + 6, doc_text(step, "command"));
    }
}

static void show_remedy(const json_t *finding)
{
    bool fixable = doc_flag(finding, "fixable");
    out_line(2, "%s: %s", fixable ? "Fixable" : "Remedy", doc_text(finding, "remedy"));
    /* A plain `fix` is for errors. */
    if (fixable && !doc_is(finding, "severity", "error"))
        out_line(2, "To do that: sudo oclctl fix %s", doc_text(finding, "id"));
}

void show_findings(const json_t *document, bool with_notes)
{
    DOC_EACH (finding, document, "findings") {
        if (!with_notes && doc_is(finding, "severity", "note"))
            continue;
        out_heading(text_format("%s: %s", doc_text(finding, "severity"), doc_text(finding, "id")));
        out_line(2, "%s", doc_text(finding, "message"));
        FOR_EACH (evidence, doc_texts(finding, "evidence"))
            out_line(4, "%s", evidence);
        show_remedy(finding);
    }
}

void show_doctor(const json_t *document)
{
    size_t fixable = 0;
    const json_t *view = doc_get(document, "view");
    out_line(0, "%s%s", doc_text(document, "summary"),
             view ? text_format(" (Tested as %s.)", doc_text(view, "user")) : "");
    show_findings(document, true);
    DOC_EACH (finding, document, "findings")
        fixable += doc_flag(finding, "fixable") && doc_is(finding, "severity", "error");
    if (fixable)
        out_heading(
            text_format("'sudo oclctl fix' repairs %s.",
                        fixable == 1 ? "the fixable error" : text_format("the %zu fixable errors", fixable)));
    if (doc_count(document, "advice"))
        out_heading("To do by hand, in this order:");
    show_advice(2, doc_list(document, "advice"));
}
