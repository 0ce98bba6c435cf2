/* What the page of a change says in each of its phases. */
#include "ui/change.h"

static void add_gap(struct line_list *lines)
{
    if (lines->count)
        add_line(lines, 0, TONE_PLAIN, "%s", "");
}

static void add_plan(struct line_list *lines, const char *heading, const json_t *document)
{
    if (doc_count(document, "steps")) {
        add_gap(lines);
        add_line(lines, 0, TONE_HEADING, "%s", heading);
    }
    DOC_EACH (step, document, "steps")
        add_line(lines, 2, TONE_PLAIN, "%s", doc_text(step, "text"));
    add_library_moves(lines, document);
    if (doc_count(document, "fixed"))
        add_line(lines, 0, TONE_HEADING, "Why");
    DOC_EACH (finding, document, "fixed")
        add_line(lines, 2, TONE_PLAIN, "%s", doc_text(finding, "message"));
}

static void add_test(struct line_list *lines, const char *heading, const json_t *test)
{
    if (!test)
        return;
    add_gap(lines);
    add_line(lines, 0, TONE_HEADING, "%s, as %s", heading, doc_text(doc_get(test, "view"), "user"));
    DOC_EACH (icd, test, "icds")
        add_line(lines, 2,
                 doc_is(icd, "outcome", "passed")       ? TONE_GOOD
                 : doc_is(icd, "outcome", "no-devices") ? TONE_PLAIN
                                                        : TONE_BAD,
                 "%s %s", doc_text(icd, "file"), doc_text(icd, "summary"));
    add_line(lines, 2, TONE_PLAIN, "All together: %s", doc_text(doc_get(test, "together"), "summary"));
}

static void add_remarks(struct line_list *lines, const char *advice_heading, const json_t *document)
{
    if (doc_count(document, "warnings") || doc_count(document, "notes"))
        add_gap(lines);
    FOR_EACH (warning, doc_texts(document, "warnings"))
        add_line(lines, 0, TONE_NOTICE, "%s", warning);
    FOR_EACH (note, doc_texts(document, "notes"))
        add_line(lines, 0, TONE_PLAIN, "%s", note);
    if (doc_count(document, "advice")) {
        add_gap(lines);
        add_line(lines, 0, TONE_HEADING, "%s", advice_heading);
    }
    add_advice_lines(lines, doc_list(document, "advice"));
}

static void add_activities(struct line_list *lines, const struct worker *worker)
{
    add_gap(lines);
    FOR_EACH (stage, worker->activities)
        add_line(lines, 2, TONE_PLAIN, "%s %s", stage_at[1] ? "done " : "now  ", stage);
    const char *file;
    json_t *result;
    json_object_foreach (worker->results, file, result)
        if (!doc_has(result, "outcome"))
            add_line(lines, 8, TONE_PLAIN, "%s: %s", file, doc_text(result, "step"));
}

static void add_verdict(struct line_list *lines, const json_t *document)
{
    const json_t *error = doc_get(document, "error");
    add_line(lines, 0,
             error                                     ? TONE_BAD
             : doc_is(document, "result", "confirmed") ? TONE_GOOD
                                                       : TONE_NOTICE,
             "%s", text_or(doc_text(document, "verdict"), "Nothing was written."));
    if (error)
        add_line(lines, 0, TONE_PLAIN, "Why: %s", doc_text(error, "message"));
    if (doc_has(document, "summary"))
        add_line(lines, 0, TONE_PLAIN, "%s", doc_text(document, "summary"));
    add_plan(lines, doc_flag(document, "changed") ? "Changed" : "Planned", document);
    add_test(lines, "Test kernel", doc_get(document, "test"));
    add_remarks(lines, ADVICE_HEADING, document);
}

struct line_list change_lines(const struct ui *ui)
{
    const struct pending_change *change = &ui->change;
    const struct worker *worker = &change->worker;
    const json_t *plan = worker->question ? worker->question : worker->document;
    struct line_list lines = {0};
    if (change->handed_over) {
        add_line(&lines, 0, TONE_NOTICE,
                 "There is no sudo here. Run this as root (it is printed again when you quit):");
        add_line(&lines, 2, TONE_HEADING, "%s", change->handed_over);
    } else if (change->phase == PHASE_DONE) {
        add_verdict(&lines, worker->document);
    } else if (change->phase == PHASE_ASKING) {
        add_line(&lines, 0, TONE_NOTICE, "Apply this%s? Nothing is written yet.",
                 worker->question ? "" : " under sudo");
        if (doc_get(plan, "test"))
            add_line(&lines, 0, TONE_PLAIN, "%s", doc_text(plan, "rehearsal"));
        add_plan(&lines, "Plan", plan);
        add_test(&lines, "Rehearsal", doc_get(plan, "test"));
        add_remarks(&lines, "Afterwards, by hand", plan);
    } else {
        add_line(&lines, 0, TONE_NOTICE, "%s",
                 change->phase == PHASE_PLANNING ? "Planning. Nothing is written yet."
                                                 : "Applying. Cancelling rolls it back.");
        add_plan(&lines, "Plan", plan);
        add_activities(&lines, worker);
    }
    return lines;
}
