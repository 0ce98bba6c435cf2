#include "cli/show.h"

static void show_gpu(const json_t *gpu)
{
    const json_t *best = doc_get(gpu, "best_profile"), *bad = doc_get(gpu, "known_bad");
    struct text_list facts =
        TEXTS(text_format("kernel driver %s", text_or(doc_text(gpu, "kernel_driver"), "none")));
    if (doc_has(gpu, "power"))
        list_add(&facts, text_format("power %s%s", doc_text(gpu, "power"),
                                     doc_flag(gpu, "asleep") ? " (asleep)" : ""));
    list_extend(&facts, doc_texts(gpu, "nodes"));
    out_line(2, "%s  %s [%s]%s%s", doc_text(gpu, "address"), doc_text(gpu, "name"), doc_text(gpu, "pci_id"),
             doc_has(gpu, "family_name") ? ", " : "", doc_text(gpu, "family_name"));
    out_line(4, "%s", text_join(facts, ", "));
    if (bad)
        out_line(4, "KNOWN BAD: %s (%s)", doc_text(bad, "title"), doc_text(bad, "id"));
    if (!doc_flag(gpu, "wants_opencl"))
        out_line(4, "not for OpenCL here: a console chip, or kept for a virtual machine");
    else if (best)
        out_line(4, "best profile: %s (%s)", doc_text(best, "id"),
                 doc_flag(best, "fits") ? "fits" : "see 'oclctl profile match'");
    else
        out_line(4, "no profile known");
}

const char *stack_text(const json_t *icd)
{
    return text_trim(text_format("%s %s", text_or(doc_text(icd, "stack_name"), "unknown stack"),
                                 doc_text(icd, "version")));
}

static void show_icds(const json_t *status)
{
    struct table_row_list rows = {0};
    DOC_EACH (icd, status, "icds") {
        const char *library = text_or(doc_text(icd, "resolved"), doc_text(icd, "library"));
        out_add_row(&rows,
                    TEXTS(doc_flag(icd, "enabled") ? "on" : "off", doc_text(icd, "file"), stack_text(icd),
                          doc_has(icd, "problem")
                              ? text_trim(text_format("%s (the file %s)", library, doc_text(icd, "problem")))
                              : library));
    }
    out_heading(rows.count ? "ICDs" : "ICDs: none");
    out_table(2, rows);
    rows = (struct table_row_list){0};
    DOC_EACH (driver, status, "unregistered")
        out_add_row(&rows, TEXTS(doc_text(driver, "stack_name"), doc_text(driver, "resolved")));
    if (rows.count)
        out_heading("Drivers that no .icd file names");
    out_table(2, rows);
}

static void show_path_rows(const json_t *document, int indent, bool all)
{
    struct table_row_list rows = {0};
    DOC_EACH (path, document, "library_paths")
        if (all || doc_flag(path, "exists") || !doc_flag(path, "system"))
            out_add_row(&rows, TEXTS(doc_flag(path, "enabled") ? "on" : "off", doc_text(path, "directory"),
                                     text_format("%s%s", doc_text(path, "file"),
                                                 doc_flag(path, "exists") ? "" : " (no such directory)")));
    out_table(indent, rows);
}

static void show_variable_rows(const json_t *document, int indent)
{
    struct table_row_list rows = {0};
    DOC_EACH (variable, document, "variables")
        out_add_row(&rows,
                    TEXTS(doc_is(variable, "source", "shell") ? "this shell" : "/etc/environment",
                          text_format("%s=%s", doc_text(variable, "name"), doc_text(variable, "value"))));
    out_table(indent, rows);
}

void show_paths(const json_t *document)
{
    show_path_rows(document, 0, true);
}

void show_variables(const json_t *document)
{
    if (!doc_count(document, "variables"))
        out_line(0, "No driver or loader variable is set.");
    show_variable_rows(document, 0);
}

void show_status(const json_t *document)
{
    const json_t *os = doc_get(document, "os"), *loader = doc_get(document, "loader");
    out_line(0, "%s, Linux %s", text_or(doc_text(os, "name"), "An unknown distro"),
             text_or(doc_text(os, "kernel"), "unknown"));
    out_heading(doc_count(document, "gpus") ? "GPUs" : "GPUs: none");
    DOC_EACH (gpu, document, "gpus")
        show_gpu(gpu);
    show_icds(document);
    out_heading(doc_has(loader, "path") ? "Loader" : "Loader: libOpenCL.so.1 is not installed");
    if (doc_has(loader, "path"))
        out_line(2, "%s (%s), which looks in %s", doc_text(loader, "path"), doc_text(loader, "kind"),
                 doc_text(loader, "vendors"));
    if (doc_count(document, "layers"))
        out_heading("Layers, which the loader puts between programs and drivers");
    DOC_EACH (layer, document, "layers")
        out_line(
            2, "%s: %s", text_or(doc_text(layer, "file"), "OPENCL_LAYERS"),
            text_or(doc_text(layer, "resolved"), text_format("%s (not found)", doc_text(layer, "library"))));
    out_heading("Library directories");
    show_path_rows(document, 2, false);
    out_heading(doc_count(document, "variables") ? "Variables" : "Variables: none");
    show_variable_rows(document, 2);
}
