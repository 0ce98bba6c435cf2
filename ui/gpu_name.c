#include "ui/gpu_name.h"

#include "machine/gpus/gpu.h"

#include <string.h>

enum { MODELS_IN_FULL = 3 };

/* A report from before they listed devices names one that a fresh login does not get only in a sentence. It
 * tells no address, so the name counts where there is one GPU, whose maker it starts with. */
static const char *name_in_old_report(struct ui *ui)
{
    const struct finding_doc *finding = DOC_FIND(ui_diagnosis(ui)->found->findings, id, "shell-only");
    const char *end = finding ? strstr(finding->message, " works only through ") : NULL;
    struct gpu_doc_list gpus = ui_status(ui)->gpus;
    if (!end || !ui_is_read_only(ui) || gpus.count != 1)
        return NULL;
    const char *names = mem_copy(finding->message, (size_t)(end - finding->message));
    return text_starts(names, text_before(gpus.items[0]->name, " ")) ? text_before(names, ",") : NULL;
}

const char *gpu_name_from_driver(struct ui *ui, const char *address)
{
    struct text_list names = {0};
    FOR_EACH (icd, ui_diagnosis(ui)->test->icds)
        FOR_EACH (device, icd->result->devices)
            list_add_maybe(&names, text_equal(device->gpu, address) ? device->facts->name : NULL);
    FOR_EACH (device, ui_devices(ui)->devices)
        list_add_maybe(&names, text_equal(device->gpu, address) ? device->facts->name : NULL);
    FOR_EACH (result, ui_speeds(ui)->results)
        list_add_maybe(&names, text_equal(result->gpu, address) ? result->facts->name : NULL);
    list_add_maybe(&names, name_in_old_report(ui));
    return gpu_product_name(names);
}

const char *gpu_name(struct ui *ui, const char *address, const char *listed)
{
    struct text_list models = text_split(listed, "/");
    if (models.count > MODELS_IN_FULL)
        listed = text_format("%s/../%s", list_first(models), list_last(models));
    return text_or(gpu_name_from_driver(ui, address), listed);
}

static const char *short_address(const struct gpu_doc *gpu)
{
    return text_or(text_after(gpu->address, "0000:"), gpu->address);
}

const char *with_gpu_names(struct ui *ui, const char *text)
{
    FOR_EACH (gpu, ui_status(ui)->gpus) {
        const char *label = strstr(text, text_format("%s at %s", gpu->name, short_address(gpu)));
        if (label)
            text = text_format("%.*s%s%s", (int)(label - text), text, gpu_name(ui, gpu->address, gpu->name),
                               label + strlen(gpu->name));
    }
    return text;
}

const char *gpu_title(struct ui *ui, const struct gpu_doc *gpu)
{
    const char *name = gpu_name(ui, gpu->address, gpu->name);
    bool tells_family = !*gpu->family_name || text_contains(name, gpu->family_name);
    return text_format("%s  %s%s", short_address(gpu), name,
                       tells_family ? "" : text_format(" (%s)", gpu->family_name));
}
