#include "ui/actions.h"

#include "machine/userprofiles.h"
#include "ops/ops.h"
#include "ui/change.h"
#include "util/files.h"

static bool is(struct ui *ui, const struct row *row, enum row_kind kind)
{
    return row && row->kind == kind && !ui_is_read_only(ui);
}

bool can_remove(struct ui *ui, const struct row *row)
{
    return (is(ui, row, ROW_PATH) && !doc_flag(row->item, "system")) || is(ui, row, ROW_STAGED) ||
           (is(ui, row, ROW_VARIABLE) && doc_is(row->item, "source", "login"));
}

bool can_toggle(struct ui *ui, const struct row *row)
{
    return is(ui, row, ROW_ICD) || is(ui, row, ROW_DRIVER) || can_remove(ui, row);
}

static void toggle_row(struct ui *ui, const struct row *row, bool removes)
{
    static const struct {
        const char *subject, *turn_on, *turn_off, *remove;
    } ways[ROW_KINDS] = {
        [ROW_ICD] = {"file", "enable", "disable", "disable"},
        [ROW_DRIVER] = {"library", "add", "add", "add"},
        [ROW_PATH] = {"directory", "path-enable", "path-disable", "path-remove"},
        [ROW_VARIABLE] = {"name", "env-unset", "env-unset", "env-unset"},
    };
    if (row->kind == ROW_STAGED) {
        ui_toggle_staged(ui, row->key, NULL, NULL);
        return;
    }
    const char *on = ways[row->kind].turn_on, *off = ways[row->kind].turn_off, *gone = ways[row->kind].remove;
    const char *subject = doc_text(row->item, ways[row->kind].subject);
    ui_toggle_staged(ui, ui_staged(ui, TEXTS(on, off, gone), subject),
                     removes                          ? gone
                     : doc_flag(row->item, "enabled") ? off
                                                      : on,
                     subject);
}

void do_toggle(struct ui *ui, const struct row *row)
{
    toggle_row(ui, row, false);
}

void do_remove(struct ui *ui, const struct row *row)
{
    toggle_row(ui, row, true);
}

bool can_use(struct ui *ui, const struct row *row)
{
    return is(ui, row, ROW_ICD);
}

void do_use(struct ui *ui, const struct row *row)
{
    change_begin(ui, op_use, "use", TEXTS(doc_text(row->item, "file")));
}

bool can_apply(struct ui *ui, const struct row *row)
{
    (void)row;
    return ui->staged.count;
}

void do_apply(struct ui *ui, const struct row *row)
{
    (void)row;
    change_begin(ui, op_apply, "apply", ui->staged);
}

bool can_apply_profile(struct ui *ui, const struct row *row)
{
    return is(ui, row, ROW_PROFILE) && doc_is(row->item, "verdict", "good") && doc_get(row->item, "needs");
}

/* Root does not read a user's own profiles by id. */
void do_apply_profile(struct ui *ui, const struct row *row)
{
    bool is_users =
        doc_has(row->item, "file") && !text_starts(doc_text(row->item, "file"), SYSTEM_PROFILES "/");
    change_begin(ui, op_profile_apply, "profile apply", TEXTS(doc_text(row->item, is_users ? "file" : "id")));
}

bool can_add(struct ui *ui, const struct row *row)
{
    (void)row;
    return ui->screen == SCREEN_PATHS && !ui_is_read_only(ui);
}

static bool stage_typed(struct ui *ui, const char *name, const char *text)
{
    const char *request = text_format("%s=%s", name, text);
    const json_t *error = doc_get(ui_preview(ui, request), "error");
    if (error) {
        ui_say(ui, "%s", doc_text(error, "message"));
        return false;
    }
    if (!ui_staged(ui, TEXTS(name), text))
        ui_toggle_staged(ui, NULL, name, text);
    ui->cursors[ui->screen].key = ui_keep(ui, request);
    return true;
}

static bool stage_directory(struct ui *ui, const char *text)
{
    return stage_typed(ui, "path-add", path_tidy(text_trim(text)));
}

static bool stage_variable(struct ui *ui, const char *text)
{
    return stage_typed(ui, "env-set", text_trim(text));
}

void do_add_directory(struct ui *ui, const struct row *row)
{
    (void)row;
    ui->field = (struct field){"Directory: ", .completes_directories = true, .on_enter = stage_directory};
}

void do_add_variable(struct ui *ui, const struct row *row)
{
    ui->field = (struct field){"NAME=value: ", .on_enter = stage_variable};
    if (is(ui, row, ROW_VARIABLE))
        field_set_text(&ui->field,
                       text_format("%s=%s", doc_text(row->item, "name"), doc_text(row->item, "value")));
}

static void set_filter(struct ui *ui, const char *text)
{
    ui->filter = *text ? ui_keep(ui, text) : NULL;
}

void do_search(struct ui *ui, const struct row *row)
{
    (void)row;
    ui->field = (struct field){"Search: ", .on_change = set_filter};
    field_set_text(&ui->field, text_or(ui->filter, ""));
}

bool can_fix_all(struct ui *ui, const struct row *row)
{
    (void)row;
    return fixable_problems(ui) && !ui_is_read_only(ui);
}

void do_fix_all(struct ui *ui, const struct row *row)
{
    (void)row;
    /* With no names, `fix` also takes the errors that show only once others are mended. */
    change_begin(ui, op_fix, "fix",
                 fixable_findings(ui, "error").count ? (struct text_list){0}
                                                     : fixable_findings(ui, "warning"));
}

bool has_only_advice(struct ui *ui, const struct row *row)
{
    (void)row;
    return !fixable_problems(ui) && doc_count(ui_diagnosis(ui), "advice");
}

void do_point_at_advice(struct ui *ui, const struct row *row)
{
    (void)row;
    ui_say(ui, "What is left must be done by hand. Quit to get the commands for copying.");
}

bool can_fix_one(struct ui *ui, const struct row *row)
{
    return is(ui, row, ROW_FINDING) && doc_flag(row->item, "fixable");
}

void do_fix_one(struct ui *ui, const struct row *row)
{
    change_begin(ui, op_fix, "fix", TEXTS(row->key));
}

/* Elsewhere the journal is left unread: it may be long, and the first frame should not wait for it. */
bool can_undo(struct ui *ui, const struct row *row)
{
    return !ui_is_read_only(ui) && (ui->screen != SCREEN_HISTORY || row);
}

void do_undo(struct ui *ui, const struct row *row)
{
    (void)row;
    change_begin(ui, op_undo, "undo", (struct text_list){0});
}

bool can_test(struct ui *ui, const struct row *row)
{
    (void)row;
    return !ui->doctor.pid && !ui_is_read_only(ui);
}

void do_test(struct ui *ui, const struct row *row)
{
    (void)row;
    ui_reload(ui);
}

bool can_choose_gpu(struct ui *ui, const struct row *row)
{
    (void)row;
    return ui->screen == SCREEN_PROFILES && doc_count(ui_document(ui, SOURCE_MATCHES), "gpus");
}

void do_choose_gpu(struct ui *ui, const struct row *row)
{
    (void)row;
    ui->profile_target++;
    ui->cursors[SCREEN_PROFILES] = (struct cursor){0};
}
