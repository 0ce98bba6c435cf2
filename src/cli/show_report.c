/* A report's short form, and the line that marks what was read from one. */
#include "cli/show.h"

void show_origin(const json_t *document)
{
    const json_t *report = doc_get(document, "report");
    if (!report)
        return;
    if (doc_flag(report, "sample"))
        out_line(0, "A sample of a made-up machine, from %s.", doc_text(report, "file"));
    else
        out_line(0, "Another machine, as %s saw it at %s.", doc_text(report, "file"),
                 doc_text(report, "time"));
    out_gap();
}

/* Each line starts with a word of ours, so no text from a file or a driver can close the fence. */
static void show_fact(const char *label, const char *text)
{
    out_command(0, text_trim(text_format("%-9s %s", label, text)));
}

static void show_hardware(const json_t *status)
{
    const json_t *os = doc_get(status, "os");
    show_fact("System", text_format("%s, Linux %s", text_or(doc_text(os, "name"), "unknown distro"),
                                    text_or(doc_text(os, "kernel"), "unknown")));
    DOC_EACH (gpu, status, "gpus")
        show_fact("GPU",
                  text_format("%s %s [%s], kernel driver %s", doc_text(gpu, "address"), doc_text(gpu, "name"),
                              doc_text(gpu, "pci_id"), text_or(doc_text(gpu, "kernel_driver"), "none")));
    if (!doc_count(status, "gpus"))
        show_fact("GPU", "none");
}

static void show_drivers(const json_t *status, const json_t *test)
{
    const json_t *loader = doc_get(status, "loader");
    show_fact("Loader", doc_has(loader, "path")
                            ? text_format("%s (%s)", doc_text(loader, "path"), doc_text(loader, "kind"))
                            : "none");
    DOC_EACH (icd, status, "icds") {
        const json_t *result = doc_find(test, "icds", "file", doc_text(icd, "file"));
        const char *state = doc_flag(icd, "enabled") ? "on" : "off";
        show_fact("ICD", text_format("%s (%s): %s", doc_text(icd, "file"), stack_text(icd),
                                     result ? result_text(result) : state));
    }
    if (!doc_count(status, "icds"))
        show_fact("ICD", "none");
    if (doc_count(test, "icds") > 1)
        show_fact("Together", together_text(doc_get(test, "together")));
    DOC_EACH (layer, status, "layers")
        show_fact("Layer", doc_text(layer, "library"));
    DOC_EACH (path, status, "library_paths")
        if (doc_flag(path, "enabled") && doc_flag(path, "exists") && !doc_flag(path, "system"))
            show_fact("Path", doc_text(path, "directory"));
    DOC_EACH (variable, status, "variables")
        show_fact("Variable", text_format("%s=%s (%s)", doc_text(variable, "name"),
                                          doc_text(variable, "value"), doc_text(variable, "source")));
}

void show_markdown(const json_t *report)
{
    const json_t *status = doc_get(report, "status"), *doctor = doc_get(report, "doctor");
    out_command(
        0, text_format("**oclctl %s report**, %.10s", doc_text(report, "version"), doc_text(report, "time")));
    out_gap();
    out_command(0, "```text");
    show_fact("Summary", doc_text(doctor, "summary"));
    show_hardware(status);
    show_drivers(status, doc_get(doctor, "test"));
    DOC_EACH (finding, doctor, "findings") {
        out_gap();
        show_fact(doc_text(finding, "severity"),
                  text_format("%s: %s", doc_text(finding, "id"), doc_text(finding, "message")));
        show_fact(doc_flag(finding, "fixable") ? "fixable" : "remedy", doc_text(finding, "remedy"));
    }
    out_command(0, "```");
}
