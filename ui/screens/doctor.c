/* Findings, with their remedies. */
#include "ui/screen.h"

#include <string.h>

static enum tone tone_of(const json_t *finding)
{
    return doc_is(finding, "severity", "error")     ? TONE_BAD
           : doc_is(finding, "severity", "warning") ? TONE_NOTICE
                                                    : TONE_PLAIN;
}

/* As `fix` takes it. */
static const char *name_of(const json_t *finding)
{
    return text_format("%s:%s", doc_text(finding, "id"), doc_text(finding, "subject"));
}

void add_finding_row(struct row_list *rows, const json_t *finding)
{
    struct row *row = add_row(
        rows, ROW_FINDING, name_of(finding), finding,
        TEXTS(text_format("%s%s: %s", doc_text(finding, "severity"),
                          doc_flag(finding, "fixable") ? ", fixable" : "", doc_text(finding, "message"))));
    row->wraps = true;
    row->tone = tone_of(finding);
    row->indent = 2;
}

void add_advice_rows(struct row_list *rows, const json_t *document)
{
    int number = 0;
    DOC_EACH (step, document, "advice") {
        if (!number)
            add_heading(rows, ADVICE_HEADING);
        const char *text = text_or(doc_text(step, "command"), doc_text(step, "text"));
        struct row *row = add_row(rows, ROW_ADVICE, text, step, TEXTS(text_format("%d. %s", ++number, text)));
        row->indent = 2;
        row->wraps = true;
    }
}

void add_advice_lines(struct line_list *lines, struct json_list advice)
{
    int number = 0;
    FOR_EACH (step, advice) {
        add_line(lines, 0, TONE_PLAIN, "%d. %s%s", ++number, doc_text(step, "text"),
                 doc_has(step, "command") ? ":" : "");
        if (doc_has(step, "command"))
            add_line(lines, 5, TONE_HEADING, "%s", doc_text(step, "command"));
    }
}

static void add_finding_lines(const json_t *finding, struct line_list *lines)
{
    add_line(lines, 0, tone_of(finding), "%s", doc_text(finding, "message"));
    add_line(lines, 0, TONE_PLAIN, "%s: %s", doc_flag(finding, "fixable") ? "Fixable" : "Remedy",
             doc_text(finding, "remedy"));
}

void add_findings_about(struct ui *ui, const char *subject, struct line_list *lines)
{
    DOC_EACH (finding, ui_diagnosis(ui), "findings")
        if (list_has_text(text_split(doc_text(finding, "subject"), ","), subject) ||
            strstr(doc_text(finding, "message"), text_format(" %s ", subject)))
            add_finding_lines(finding, lines);
}

void finding_details(struct ui *ui, const struct row *row, struct line_list *lines)
{
    (void)ui;
    add_finding_lines(row->item, lines);
    FOR_EACH (evidence, doc_texts(row->item, "evidence"))
        add_line(lines, 2, TONE_PLAIN, "%s", evidence);
    add_advice_lines(lines, doc_list(row->item, "advice"));
    add_line(lines, 0, TONE_PLAIN, "Finding: %s", doc_text(row->item, "id"));
}

void advice_details(struct ui *ui, const struct row *row, struct line_list *lines)
{
    (void)ui;
    const char *text = doc_text(row->item, "text");
    add_line(lines, 0, TONE_PLAIN, "%s",
             doc_has(row->item, "command") ? text_format("%s:", text) : text_sentence(text));
    add_line(lines, 2, TONE_HEADING, "%s", doc_text(row->item, "command"));
}

struct text_list fixable_findings(const struct ui *ui, const char *severity)
{
    struct text_list names = {0};
    DOC_EACH (finding, ui_diagnosis(ui), "findings")
        if (doc_flag(finding, "fixable") && doc_is(finding, "severity", severity))
            list_add(&names, name_of(finding));
    return names;
}

size_t fixable_problems(const struct ui *ui)
{
    size_t errors = fixable_findings(ui, "error").count;
    return errors ? errors : fixable_findings(ui, "warning").count;
}

static const char *next_step(struct ui *ui)
{
    const json_t *diagnosis = ui_diagnosis(ui);
    size_t fixable = fixable_problems(ui);
    if (fixable)
        return text_format("%s can be fixed%s",
                           fixable == 1 ? "One problem" : text_format("%zu problems", fixable),
                           ui_is_read_only(ui) ? "." : ": press f.");
    if (doc_count(diagnosis, "advice"))
        return "Next, follow the steps under 'To do by hand'.";
    if (doc_find(diagnosis, "findings", "severity", "error") ||
        doc_find(diagnosis, "findings", "severity", "warning"))
        return "Select a problem to see its remedy.";
    if (ui->changed_variables)
        return "Log in again to get the changed variables.";
    return doc_get(diagnosis, "test") ? "Nothing needs doing." : "";
}

const char *diagnosis_headline(struct ui *ui)
{
    const json_t *error = doc_get(ui->doctor.document, "error");
    if (ui_diagnosis(ui))
        return text_format("%s %s", doc_text(ui_diagnosis(ui), "summary"), next_step(ui));
    if (!error)
        return "Testing the drivers...";
    return doc_is(error, "code", "interrupted")
               ? "The test was cancelled. Press t to run it again."
               : text_format("The test could not run: %s.", doc_text(error, "message"));
}

static struct row_list doctor_rows(struct ui *ui)
{
    struct row_list rows = {0};
    DOC_EACH (finding, ui_diagnosis(ui), "findings")
        add_finding_row(&rows, finding);
    if (ui_diagnosis(ui) && !rows.count)
        add_remark(&rows, "No findings.");
    add_advice_rows(&rows, ui_diagnosis(ui));
    FOR_EACH (warning, doc_texts(ui_diagnosis(ui), "warnings"))
        add_row(&rows, ROW_ADVICE, warning, json_pack("{s:s}", "text", warning), TEXTS(warning))->tone =
            TONE_NOTICE;
    return rows;
}

const struct screen doctor_screen = {"Doctor", diagnosis_headline, doctor_rows};
