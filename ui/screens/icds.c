/* Every .icd file, and the drivers that have none. */
#include "ui/screen.h"

#include "util/files.h"
#include "util/mem.h"

enum { LOG_LINES_SHOWN = 40 };

struct standing {
    enum tone tone;
    const char *text;
};

static struct standing standing_of_result(const json_t *result, const char *gpu)
{
    static const struct {
        const char *outcome, *words;
        bool names_step;
    } failures[] = {{"load-failed", "does not load", false},
                    {"failed", "failed", true},
                    {"wrong-result", "wrong result", false},
                    {"crashed", "crashed", true},
                    {"timed-out", "timed out", true}};
    const json_t *device =
        gpu ? doc_find(result, "devices", "gpu", gpu) : list_first(doc_list(result, "devices"));
    const json_t *state = gpu && device && doc_is(result, "outcome", "failed") ? device : result;
    FOR_EACH_ROW (failure, failures)
        if (doc_is(state, "outcome", failure->outcome))
            return (struct standing){TONE_BAD, failure->names_step ? text_format("%s at %s", failure->words,
                                                                                 doc_text(state, "step"))
                                                                   : failure->words};
    if (!device)
        return (struct standing){TONE_PLAIN, doc_count(result, "devices") ? "not on this GPU" : "no devices"};
    struct text_list version = text_split(doc_text(device, "version"), " ");
    return (struct standing){TONE_GOOD,
                             text_format("passed, OpenCL %s", version.count > 1 ? version.items[1] : "?")};
}

static struct standing standing_of(struct ui *ui, const json_t *icd, const char *gpu, bool staged)
{
    const json_t *result = ui_result(ui, doc_text(icd, "file"));
    if (staged)
        return (struct standing){TONE_NOTICE,
                                 doc_flag(icd, "enabled") ? "staged: turn off" : "staged: turn on"};
    if (!doc_flag(icd, "enabled"))
        return (struct standing){TONE_PLAIN, "off"};
    if (doc_has(result, "outcome"))
        return standing_of_result(result, gpu);
    if (ui->doctor.pid)
        return (struct standing){TONE_PLAIN,
                                 result ? text_format("testing: %s", doc_text(result, "step")) : "testing"};
    return (struct standing){TONE_PLAIN, "not tested"};
}

static const char *stack_of(const json_t *icd)
{
    return text_trim(text_format("%s %s", doc_text(icd, "stack_name"), doc_text(icd, "version")));
}

struct row *add_icd_row(struct row_list *rows, struct ui *ui, const json_t *icd, const char *gpu)
{
    const char *file = doc_text(icd, "file");
    bool staged = ui_staged(ui, TEXTS("enable", "disable"), file);
    struct standing standing = standing_of(ui, icd, gpu, staged);
    struct row *row = add_row(rows, ROW_ICD, text_format("%s %s", file, text_or(gpu, "")), icd,
                              TEXTS(text_format("%s%s", checkbox(doc_flag(icd, "enabled"), staged), file),
                                    stack_of(icd), standing.text));
    row->tone = standing.tone;
    return row;
}

static void add_driver_row(struct row_list *rows, struct ui *ui, const json_t *driver)
{
    bool staged = ui_staged(ui, TEXTS("add"), doc_text(driver, "library"));
    add_row(rows, ROW_DRIVER, doc_text(driver, "library"), driver,
            TEXTS(text_format("%s%s", checkbox(false, staged), path_name(doc_text(driver, "library"))),
                  doc_text(driver, "stack_name"), staged ? "staged: register" : "not registered"))
        ->tone = staged ? TONE_NOTICE : TONE_PLAIN;
}

/* Those in the usual places, and those that the doctor found elsewhere. */
static struct json_list found_drivers(struct ui *ui)
{
    const json_t *status = ui_document(ui, SOURCE_STATUS);
    struct json_list drivers = doc_list(status, "unregistered");
    DOC_EACH (finding, ui_diagnosis(ui), "findings") {
        const char *library = doc_text(doc_find(finding, "steps", "action", "write"), "value");
        if (doc_is(finding, "id", "icd-not-registered") && *library &&
            !doc_find(status, "unregistered", "library", library))
            list_add(&drivers, json_pack("{s:s, s:s}", "library", library, "resolved", library));
    }
    return drivers;
}

static struct row_list icd_rows(struct ui *ui)
{
    struct row_list rows = {0};
    struct json_list drivers = found_drivers(ui);
    DOC_EACH (icd, ui_document(ui, SOURCE_STATUS), "icds")
        add_icd_row(&rows, ui, icd, NULL);
    if (!rows.count)
        add_remark(&rows, "No ICD is registered.");
    if (drivers.count)
        add_heading(&rows, "Drivers found on disk");
    FOR_EACH (driver, drivers)
        add_driver_row(&rows, ui, driver);
    if (doc_count(ui_document(ui, SOURCE_STATUS), "layers"))
        add_heading(&rows, "Layers, which the loader puts between programs and drivers");
    DOC_EACH (layer, ui_document(ui, SOURCE_STATUS), "layers")
        add_remark(&rows, text_format("%s: %s", text_or(doc_text(layer, "file"), "OPENCL_LAYERS"),
                                      doc_text(layer, "library")));
    return rows;
}

static void add_log(struct line_list *lines, const char *heading, const char *text)
{
    struct text_list log = text_split(text, "\n");
    if (log.count)
        add_line(lines, 0, TONE_HEADING, "%s", heading);
    for (size_t i = 0; i < log.count && i < LOG_LINES_SHOWN; i++)
        add_line(lines, 2, TONE_PLAIN, "%s", log.items[i]);
}

void icd_details(struct ui *ui, const struct row *row, struct line_list *lines)
{
    const json_t *icd = row->item,
                 *result = doc_flag(icd, "enabled") ? ui_result(ui, doc_text(icd, "file")) : NULL;
    add_line(lines, 0, TONE_HEADING, "%s -> %s", doc_text(icd, "file"),
             text_or(doc_text(icd, "resolved"), text_or(doc_text(icd, "library"), "nothing")));
    size_t before = lines->count;
    add_findings_about(ui, doc_text(icd, "file"), lines);
    if (doc_has(icd, "problem") && lines->count == before)
        add_line(lines, 0, TONE_PLAIN, "The file %s.%s", doc_text(icd, "problem"),
                 doc_flag(icd, "enabled") ? "" : " 'Use' looks for what it needs.");
    if (doc_has(result, "outcome") && !doc_is(result, "outcome", "passed"))
        add_line(lines, 0, TONE_PLAIN, "Alone, it %s", doc_text(result, "summary"));
    DOC_EACH (device, result, "devices")
        add_line(lines, 0, TONE_PLAIN, "%s: %s, %lld MiB, %s", doc_text(device, "name"),
                 doc_text(device, "outcome"), doc_number(device, "memory") >> 20,
                 doc_text(device, "version"));
    add_line(lines, 0, TONE_PLAIN, "Stack: %s. File: %s", text_or(stack_of(icd), "unknown"),
             doc_text(icd, "path"));
    if (doc_is(result, "step", "build"))
        add_log(lines, "Build log", doc_text(result, "detail"));
    add_log(lines, "The driver's last output", doc_text(result, "output"));
}

void driver_details(struct ui *ui, const struct row *row, struct line_list *lines)
{
    (void)ui;
    add_line(lines, 0, TONE_HEADING, "%s", doc_text(row->item, "resolved"));
    add_line(lines, 0, TONE_PLAIN,
             "No .icd file names this driver, so programs do not get it. Registering it is kept only if a "
             "device of its own passes the test.");
}

static const char *icds_headline(struct ui *ui)
{
    const json_t *loader = doc_get(ui_document(ui, SOURCE_STATUS), "loader");
    if (!doc_has(loader, "path"))
        return "There is no loader (libOpenCL.so.1) to read these files.";
    return text_format("Programs get the drivers that are on in %s.", doc_text(loader, "vendors"));
}

const struct screen icds_screen = {"ICDs", icds_headline, icd_rows};
