/* Each GPU with its ICDs, then what is wrong and what to do about it. */
#include "ui/screen.h"

static const char *short_address(const json_t *gpu)
{
    return text_or(text_after(doc_text(gpu, "address"), "0000:"), doc_text(gpu, "address"));
}

static bool belongs_to(struct ui *ui, const json_t *icd, const char *address)
{
    return list_has_text(doc_texts(icd, "meant_for"), address) ||
           doc_find(ui_result(ui, doc_text(icd, "file")), "devices", "gpu", address);
}

static void add_gpu(struct row_list *rows, struct ui *ui, const json_t *gpu, struct json_list *placed)
{
    const char *address = doc_text(gpu, "address");
    const char *family =
        doc_has(gpu, "family_name") ? text_format(" (%s)", doc_text(gpu, "family_name")) : "";
    add_row(rows, ROW_GPU, address, gpu,
            TEXTS(text_format("%s  %s%s", short_address(gpu), doc_text(gpu, "name"), family),
                  text_format("%s%s", text_or(doc_text(gpu, "kernel_driver"), "no kernel driver"),
                              doc_flag(gpu, "asleep") ? ", asleep" : "")));
    size_t before = rows->count;
    DOC_EACH (icd, ui_document(ui, SOURCE_STATUS), "icds") {
        if (belongs_to(ui, icd, address)) {
            add_icd_row(rows, ui, icd, address)->indent = 2;
            list_add(placed, icd);
        }
    }
    if (rows->count == before)
        add_remark(rows, doc_flag(gpu, "wants_opencl") ? "no ICD serves it" : "not for OpenCL here");
}

static bool is_for_cpu(struct ui *ui, const json_t *icd)
{
    return doc_flag(icd, "cpu") || doc_find(ui_result(ui, doc_text(icd, "file")), "devices", "type", "cpu");
}

static void add_group(struct row_list *rows, struct ui *ui, const char *heading, struct json_list icds)
{
    if (icds.count)
        add_row(rows, ROW_TEXT, NULL, NULL, TEXTS(heading))->tone = TONE_HEADING;
    FOR_EACH (icd, icds)
        add_icd_row(rows, ui, icd, NULL)->indent = 2;
}

static void add_problems(struct row_list *rows, struct ui *ui)
{
    size_t shown = 0;
    DOC_EACH (finding, ui_diagnosis(ui), "findings") {
        if (doc_is(finding, "severity", "note"))
            continue;
        if (!shown++)
            add_heading(rows, "Problems");
        add_finding_row(rows, finding);
    }
    add_advice_rows(rows, ui_diagnosis(ui));
}

static struct row_list overview_rows(struct ui *ui)
{
    const json_t *status = ui_document(ui, SOURCE_STATUS);
    struct row_list rows = {0};
    struct json_list placed = {0}, on_cpu = {0}, others = {0};
    DOC_EACH (gpu, status, "gpus")
        add_gpu(&rows, ui, gpu, &placed);
    DOC_EACH (icd, status, "icds")
        if (!list_has(placed, icd))
            list_add(is_for_cpu(ui, icd) ? &on_cpu : &others, icd);
    add_group(&rows, ui, "CPU", on_cpu);
    add_group(&rows, ui, "Not tied to a GPU here", others);
    if (!rows.count)
        add_remark(&rows, "No GPU was found, and no ICD is registered.");
    add_problems(&rows, ui);
    return rows;
}

void gpu_details(struct ui *ui, const struct row *row, struct line_list *lines)
{
    const json_t *gpu = row->item, *best = doc_get(gpu, "best_profile"), *bad = doc_get(gpu, "known_bad");
    add_line(lines, 0, TONE_HEADING, "%s [%s]", doc_text(gpu, "name"), doc_text(gpu, "pci_id"));
    add_findings_about(ui, doc_text(gpu, "address"), lines);
    if (bad)
        add_line(lines, 0, TONE_BAD, "Known bad: %s", doc_text(bad, "title"));
    add_line(lines, 0, TONE_PLAIN, "Best profile: %s%s", best ? doc_text(best, "title") : "none is known",
             doc_flag(best, "fits") ? " (fits)"
             : best                 ? " (this machine differs)"
                                    : "");
    add_line(lines, 0, TONE_PLAIN, "Power: %s. Nodes: %s", text_or(doc_text(gpu, "power"), "unknown"),
             text_or(text_join(doc_texts(gpu, "nodes"), ", "), "none"));
}

const struct screen overview_screen = {"Overview", diagnosis_headline, overview_rows};
