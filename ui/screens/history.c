/* The journal. */
#include "ui/screen.h"

static const char *time_of(const json_t *entry)
{
    return text_format("%.10s %.5s", doc_text(entry, "time"),
                       text_or(text_after(doc_text(entry, "time"), "T"), ""));
}

static const char *steps_of(const json_t *entry)
{
    struct text_list texts = {0};
    DOC_EACH (step, entry, "steps")
        list_add(&texts, doc_text(step, "text"));
    return doc_number(entry, "undoes") ? text_format("Undo of %lld", doc_number(entry, "undoes"))
                                       : text_or(text_join(texts, "; "), doc_text(entry, "problem"));
}

static struct row_list history_rows(struct ui *ui)
{
    struct row_list rows = {0};
    DOC_EACH (entry, ui_document(ui, SOURCE_HISTORY), "entries") {
        const char *id = text_format("%lld", doc_number(entry, "id"));
        add_row(
            &rows, ROW_ENTRY, id, entry,
            TEXTS(text_format("%s  %s", id, steps_of(entry)), time_of(entry),
                  doc_flag(entry, "undone") ? "undone" : text_or(doc_text(entry, "result"), "unreadable")));
    }
    return rows;
}

void entry_details(struct ui *ui, const struct row *row, struct line_list *lines)
{
    (void)ui;
    add_line(lines, 0, TONE_HEADING, "%s",
             text_or(doc_text(row->item, "command"), doc_text(row->item, "problem")));
    if (doc_has(row->item, "time"))
        add_line(lines, 0, TONE_PLAIN, "By %s, %s UTC", doc_text(row->item, "user"), time_of(row->item));
    DOC_EACH (step, row->item, "steps")
        add_line(lines, 2, TONE_PLAIN, "%s", doc_text(step, "text"));
}

static const char *history_headline(struct ui *ui)
{
    if (ui_is_read_only(ui))
        return "A report holds no history.";
    return doc_count(ui_document(ui, SOURCE_HISTORY), "entries")
               ? "Newest first, in UTC. Undo takes back the last change that still stands."
               : "oclctl has changed nothing here.";
}

const struct screen history_screen = {"History", history_headline, history_rows};
