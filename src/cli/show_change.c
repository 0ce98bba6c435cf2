/* Plans, their outcome, and the journal. */
#include "cli/show.h"

void show_plan(const json_t *document)
{
    show_names(document);
    DOC_EACH (finding, document, "fixed")
        out_line(0, "%s: %s", doc_text(finding, "id"), doc_text(finding, "message"));
    if (doc_count(document, "steps"))
        out_heading("Plan:");
    DOC_EACH (step, document, "steps")
        out_line(2, "%s", doc_text(step, "text"));
    FOR_EACH (sentence, doc_texts(document, "library_summary"))
        out_line(2, "%s", sentence);
    FOR_EACH (note, doc_texts(document, "notes"))
        out_line(0, "%s", note);
}

static void show_outcome(const json_t *document)
{
    if (!doc_count(document, "steps") && doc_get(document, "error"))
        return;
    if (doc_get(document, "test") && doc_count(document, "steps")) {
        out_heading(text_format("The test kernel, as %s:", doc_text(doc_get(document, "view"), "user")));
        show_results(2, doc_get(document, "test"));
    }
    out_heading(doc_text(document, "verdict"));
    if (doc_is(document, "result", "dry-run") && doc_get(document, "test"))
        out_line(0, "%s", doc_text(document, "rehearsal"));
    FOR_EACH (objection, LIST_IF(doc_is(document, "result", "forced"), doc_texts(document, "objections")))
        out_line(2, "%s", objection);
}

static void show_tasks(const json_t *document)
{
    if (doc_count(document, "advice"))
        out_heading("To do by hand:");
    show_advice(2, doc_list(document, "advice"));
}

void show_change(const json_t *document)
{
    if (!doc_flag(document, "plan_shown"))
        show_plan(document);
    show_outcome(document);
    show_tasks(document);
}

void show_fix(const json_t *document)
{
    if (!doc_flag(document, "plan_shown"))
        show_plan(document);
    show_outcome(document);
    if (doc_has(document, "summary") && !doc_is(document, "result", "dry-run")) {
        out_line(0, "%s", doc_text(document, "summary"));
        show_findings(document, false);
    }
    show_tasks(document);
}

void show_history(const json_t *document)
{
    if (!doc_count(document, "entries"))
        out_line(0, "oclctl has changed nothing here.");
    DOC_EACH (entry, document, "entries") {
        if (doc_has(entry, "problem")) {
            out_line(0, "%lld  %s", doc_number(entry, "id"), doc_text(entry, "problem"));
            continue;
        }
        out_line(0, "%lld  %s  %s  %s%s: %s", doc_number(entry, "id"), doc_text(entry, "time"),
                 doc_text(entry, "user"), doc_text(entry, "result"),
                 doc_flag(entry, "undone") ? ", undone" : "", doc_text(entry, "command"));
        DOC_EACH (step, entry, "steps")
            out_line(4, "%s", doc_text(step, "text"));
    }
}
