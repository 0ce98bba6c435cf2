#include "ui/ui.h"

#include "ops/answer.h"
#include "ops/ops.h"
#include "ops/settings.h"
#include "util/mem.h"

const char *ui_keep(struct ui *ui, const char *text)
{
    struct pool *outer = pool_use(ui->lasting);
    text = text ? text_copy(text) : NULL;
    pool_use(outer);
    return text;
}

void ui_say(struct ui *ui, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ui->message = ui_keep(ui, text_vformat(format, arguments));
    va_end(arguments);
}

void ui_open_page(struct ui *ui, enum page page)
{
    ui->page = page;
    ui->page_top = 0;
}

static void forget(struct held_document *held)
{
    pool_free(held->pool);
    *held = (struct held_document){0};
}

static const struct held_document *load(struct ui *ui, enum source source, operation *operate,
                                        const struct doc_type *type, const char *argument)
{
    struct held_document *held = &ui->held[source];
    if (held->json)
        return held;
    held->pool = pool_new();
    struct pool *outer = pool_use(held->pool);
    held->arguments = argument ? text_copy(argument) : NULL;
    held->json = session_run(&(struct session){.options = *ui->options}, operate, TEXTS(argument));
    held->document = doc_read(type, held->json);
    pool_use(outer);
    return held;
}

const struct status_doc *ui_status(struct ui *ui)
{
    return load(ui, SOURCE_STATUS, op_status, status_doc_type(), NULL)->document;
}

const struct matches_doc *ui_matches(struct ui *ui)
{
    return load(ui, SOURCE_MATCHES, op_profile_match, matches_doc_type(), NULL)->document;
}

const struct profiles_doc *ui_profiles(struct ui *ui)
{
    return load(ui, SOURCE_PROFILES, op_profile_list, profiles_doc_type(), NULL)->document;
}

const struct history_doc *ui_history(struct ui *ui)
{
    return load(ui, SOURCE_HISTORY, op_history, history_doc_type(), NULL)->document;
}

const struct settings_doc *ui_settings(struct ui *ui)
{
    return load(ui, SOURCE_SETTINGS, op_settings, settings_doc_type(), NULL)->document;
}

const struct answer_doc *ui_status_answer(struct ui *ui)
{
    ui_status(ui);
    return answer_doc_read(ui->held[SOURCE_STATUS].json);
}

json_t *ui_preview(struct ui *ui, const char *request)
{
    if (!text_equal(ui->held[SOURCE_PREVIEW].arguments, request))
        forget(&ui->held[SOURCE_PREVIEW]);
    return load(ui, SOURCE_PREVIEW, op_preview, libraries_doc_type(), request)->json;
}

void ui_reload(struct ui *ui)
{
    for (enum source source = 0; source < SOURCES; source++)
        forget(&ui->held[source]);
    worker_forget(&ui->doctor);
    worker_forget(&ui->devices);
    worker_forget(&ui->diff);
}

/* A driver that has hung or crashed in the test would only do so again. */
static bool can_list_devices(struct ui *ui)
{
    return outcome_lists_devices(ui_diagnosis(ui)->test->together->result->state->outcome);
}

/* It takes another test, which is spared where the doctor has found a loss and so has compared already. */
static bool wants_diff(struct ui *ui)
{
    const struct doctor_doc *diagnosis = ui_diagnosis(ui);
    return ui->screen == SCREEN_HISTORY && !diagnosis->test->absent && diagnosis->last_worked->absent &&
           !ui_is_read_only(ui);
}

void ui_start_what_is_due(struct ui *ui)
{
    const struct {
        struct worker *worker;
        operation *operate;
        bool is_wanted;
    } jobs[] = {{&ui->doctor, op_doctor, true},
                {&ui->diff, op_diff, wants_diff(ui)},
                {&ui->devices, op_devices, can_list_devices(ui)}};
    bool is_busy = ui->bench.pid || ui->change.worker.pid;
    FOR_EACH_ROW (job, jobs) {
        if (!is_busy && job->is_wanted && !job->worker->pool)
            worker_start(job->worker, (struct session){.options = *ui->options}, job->operate,
                         (struct text_list){0});
        is_busy |= job->worker->pid != 0;
    }
}

void ui_stop_probing(struct ui *ui)
{
    struct worker *const workers[] = {&ui->doctor, &ui->devices, &ui->diff};
    FOR_EACH_ROW (worker, workers)
        if ((*worker)->pid)
            worker_forget(*worker);
}

void ui_drop_speeds(struct ui *ui)
{
    if (ui_speeds(ui)->results.count)
        ui->speeds_age = SPEEDS_DROPPED;
    worker_forget(&ui->bench);
}

const struct devices_doc *ui_devices(const struct ui *ui)
{
    return devices_doc_read(ui->devices.document);
}

const struct bench_doc *ui_speeds(const struct ui *ui)
{
    return bench_doc_read(ui->bench.document);
}

const struct diff_doc *ui_diff(const struct ui *ui)
{
    const struct diff_doc *loss = ui_diagnosis(ui)->last_worked;
    return loss->absent ? diff_doc_read(ui->diff.document) : loss;
}

const struct doctor_doc *ui_diagnosis(const struct ui *ui)
{
    return ui->doctor.diagnosis ? ui->doctor.diagnosis : doctor_doc_read(NULL);
}

const struct result_doc *ui_result(const struct ui *ui, const char *file)
{
    const struct icd_result_doc *final = DOC_FIND(ui_diagnosis(ui)->test->icds, file, file);
    const struct event_doc *latest = worker_test_of(&ui->doctor, file);
    return final ? final->result : latest ? latest->tested->result : result_doc_read(NULL);
}

bool ui_is_read_only(struct ui *ui)
{
    return !ui_status_answer(ui)->report->absent;
}

const char *ui_staged(const struct ui *ui, struct text_list actions, const char *argument)
{
    return LIST_FIND(request, ui->staged,
                     list_has_text(actions, text_before(request, "=")) &&
                         text_equal(text_after(request, "="), argument));
}

void ui_drop_staged_if_done(struct ui *ui)
{
    FOR_EACH (icd, LIST_IF(ui->staged.count, ui_status(ui)->icds)) {
        const char *done = ui_staged(ui, TEXTS(icd->enabled ? "enable" : "disable"), icd->file);
        if (done)
            ui_toggle_staged(ui, done, NULL, NULL);
    }
}

void ui_toggle_staged(struct ui *ui, const char *staged, const char *action, const char *argument)
{
    struct pool *outer = pool_use(ui->lasting);
    if (staged)
        ui->staged = list_without(ui->staged, staged);
    else
        list_add(&ui->staged, text_format("%s=%s", action, argument));
    pool_use(outer);
}
