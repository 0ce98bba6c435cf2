#include "ui/ui.h"

#include "ops/ops.h"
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

static json_t *load(struct ui *ui, enum source source, const char *argument)
{
    static operation *const operations[SOURCES] = {op_status, op_profile_match, op_profile_list, op_history,
                                                   op_preview};
    struct held_document *held = &ui->held[source];
    if (held->document)
        return held->document;
    held->pool = pool_new();
    struct pool *outer = pool_use(held->pool);
    held->arguments = argument ? text_copy(argument) : NULL;
    held->document =
        session_run(&(struct session){.options = *ui->options}, operations[source], TEXTS(argument));
    pool_use(outer);
    return held->document;
}

json_t *ui_document(struct ui *ui, enum source source)
{
    return load(ui, source, NULL);
}

json_t *ui_preview(struct ui *ui, const char *request)
{
    if (!text_equal(ui->held[SOURCE_PREVIEW].arguments, request))
        forget(&ui->held[SOURCE_PREVIEW]);
    return load(ui, SOURCE_PREVIEW, request);
}

void ui_reload(struct ui *ui)
{
    for (enum source source = 0; source < SOURCES; source++)
        forget(&ui->held[source]);
    ui_start_doctor(ui);
}

void ui_start_doctor(struct ui *ui)
{
    worker_start(&ui->doctor, (struct session){.options = *ui->options}, op_doctor, (struct text_list){0});
}

json_t *ui_diagnosis(const struct ui *ui)
{
    return doc_get(ui->doctor.document, "findings") ? ui->doctor.document : NULL;
}

json_t *ui_result(const struct ui *ui, const char *file)
{
    json_t *final = doc_find(doc_get(ui_diagnosis(ui), "test"), "icds", "file", file);
    return final ? final : doc_get(ui->doctor.results, file);
}

bool ui_is_read_only(struct ui *ui)
{
    return doc_get(ui_document(ui, SOURCE_STATUS), "report") != NULL;
}

const char *ui_staged(const struct ui *ui, struct text_list actions, const char *argument)
{
    FOR_EACH (request, ui->staged)
        if (list_has_text(actions, text_before(request, "=")) &&
            text_equal(text_after(request, "="), argument))
            return request;
    return NULL;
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
