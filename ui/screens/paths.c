/* Library directories and variables. */
#include "ui/screen.h"

#include "util/files.h"

static const char *staged_for(const struct ui *ui, const json_t *path)
{
    return ui_staged(ui, TEXTS("path-enable", "path-disable", "path-remove"), doc_text(path, "directory"));
}

static void add_path_row(struct row_list *rows, const struct ui *ui, const json_t *path)
{
    const char *staged = staged_for(ui, path), *state = doc_flag(path, "system")    ? "system"
                                                        : doc_flag(path, "enabled") ? "on"
                                                                                    : "off";
    bool stays_off = staged && !doc_flag(path, "enabled") && text_starts(staged, "path-remove");
    if (staged)
        state = text_starts(staged, "path-remove") ? "staged: remove"
                : doc_flag(path, "enabled")        ? "staged: turn off"
                                                   : "staged: turn on";
    else if (!doc_flag(path, "exists"))
        state = text_format("%s, missing", state);
    add_row(rows, ROW_PATH, text_format("%s %s", doc_text(path, "directory"), doc_text(path, "file")), path,
            TEXTS(text_format("%s%s", checkbox(doc_flag(path, "enabled") || stays_off, staged),
                              doc_text(path, "directory")),
                  path_name(doc_text(path, "file")), state))
        ->tone = staged ? TONE_NOTICE : TONE_PLAIN;
}

static void add_variable_row(struct row_list *rows, const struct ui *ui, const json_t *variable)
{
    bool in_shell = doc_is(variable, "source", "shell"),
         staged = !in_shell && ui_staged(ui, TEXTS("env-unset"), doc_text(variable, "name"));
    add_row(rows, ROW_VARIABLE,
            text_format("%s %s", doc_text(variable, "name"), doc_text(variable, "source")), variable,
            TEXTS(text_format("%s%s=%s", in_shell ? "    " : checkbox(true, staged),
                              doc_text(variable, "name"), doc_text(variable, "value")),
                  "",
                  staged     ? "staged: unset"
                  : in_shell ? "this shell only"
                             : "every login"))
        ->tone = staged ? TONE_NOTICE : TONE_PLAIN;
}

static void add_staged_rows(struct row_list *rows, const struct ui *ui, const char *action, const char *state)
{
    FOR_EACH (request, ui->staged)
        if (text_equal(text_before(request, "="), action))
            add_row(rows, ROW_STAGED, request, NULL,
                    TEXTS(text_format("%s%s", checkbox(false, true), text_after(request, "=")), "", state))
                ->tone = TONE_NOTICE;
}

static struct row_list path_rows(struct ui *ui)
{
    const json_t *status = ui_document(ui, SOURCE_STATUS);
    struct row_list rows = {0};
    add_heading(&rows, "Library directories, in the order searched");
    DOC_EACH (path, status, "library_paths")
        if (doc_flag(path, "exists") || !doc_flag(path, "system"))
            add_path_row(&rows, ui, path);
    add_staged_rows(&rows, ui, "path-add", "staged: add");
    add_heading(&rows, "Driver and loader variables");
    size_t before = rows.count;
    DOC_EACH (variable, status, "variables")
        add_variable_row(&rows, ui, variable);
    add_staged_rows(&rows, ui, "env-set", "staged: set");
    if (rows.count == before)
        add_remark(&rows, "none");
    return rows;
}

void add_library_moves(struct line_list *lines, const json_t *document)
{
    FOR_EACH (sentence, doc_texts(document, "library_summary"))
        add_line(lines, 2, TONE_PLAIN, "%s", sentence);
}

static void add_effect(struct ui *ui, const char *lead, const char *request, struct line_list *lines)
{
    const json_t *preview = ui_preview(ui, request);
    if (doc_get(preview, "error")) {
        add_line(lines, 0, TONE_PLAIN, "%s", doc_text(doc_get(preview, "error"), "message"));
        return;
    }
    add_line(lines, 0, TONE_PLAIN, "%s%s", lead,
             doc_count(preview, "libraries") ? ":" : " moves no library.");
    add_library_moves(lines, preview);
}

void path_details(struct ui *ui, const struct row *row, struct line_list *lines)
{
    const json_t *path = row->item;
    bool is_on = doc_flag(path, "enabled");
    add_line(lines, 0, TONE_HEADING, "%s", doc_text(path, "directory"));
    add_line(lines, 0, TONE_PLAIN, "Listed in %s", doc_text(path, "file"));
    if (doc_flag(path, "system"))
        add_line(lines, 0, TONE_PLAIN, "It is one of the system's own, and stays on.");
    else if (!ui_is_read_only(ui))
        add_effect(ui, is_on ? "Turning it off" : "Turning it on",
                   text_format("%s=%s", is_on ? "path-disable" : "path-enable", doc_text(path, "directory")),
                   lines);
}

void variable_details(struct ui *ui, const struct row *row, struct line_list *lines)
{
    add_line(lines, 0, TONE_HEADING, "%s=%s", doc_text(row->item, "name"), doc_text(row->item, "value"));
    add_findings_about(ui, doc_text(row->item, "name"), lines);
    add_line(lines, 0, TONE_PLAIN, "%s",
             doc_is(row->item, "source", "shell")
                 ? "Set only in this shell. SSH commands, cron and services do not get it."
                 : "Set in /etc/environment. A change applies from the next login.");
}

void staged_details(struct ui *ui, const struct row *row, struct line_list *lines)
{
    add_line(lines, 0, TONE_HEADING, "%s", text_after(row->key, "="));
    if (text_starts(row->key, "path-add="))
        add_effect(ui, "Adding it", row->key, lines);
    else
        add_line(lines, 0, TONE_PLAIN, "It will go into /etc/environment, and apply from the next login.");
}

static const char *paths_headline(struct ui *ui)
{
    return text_format("Programs get the loader %s.",
                       text_or(doc_text(doc_get(ui_document(ui, SOURCE_STATUS), "loader"), "path"),
                               "from nowhere: it is missing"));
}

const struct screen paths_screen = {"Paths", paths_headline, path_rows};
