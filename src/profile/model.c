#include "profile/model.h"

#include "util/text.h"

#include <stdlib.h>
#include <string.h>

const struct gpu_model cpu_model = {.pci_id = "cpu", .vendor_id = ""};

static bool ranges_hold(const char *ranges, unsigned id)
{
    for (char *end; *(ranges += strspn(ranges, ", ")); ranges = end) {
        unsigned long low = strtoul(ranges, &end, 16), high = *end == '-' ? strtoul(end + 1, &end, 16) : low;
        if (end == ranges)
            break;
        if (low <= id && id <= high)
            return true;
    }
    return false;
}

static bool record_lists_id(const struct record *record, const char *key, unsigned id)
{
    FOR_EACH (entry, record->entries)
        if (text_equal(entry->key, key) && ranges_hold(entry->value, id))
            return true;
    return false;
}

struct gpu_model model_identify(const struct catalog *catalog, unsigned vendor, unsigned device)
{
    struct gpu_model model = {.pci_id = text_format("%04x:%04x", vendor, device),
                              .vendor_id = text_format("%04x", vendor)};
    model.vendor = catalog_find(catalog, RECORD_VENDOR, model.vendor_id);
    model.console_only = !model.vendor || record_lists_id(model.vendor, "console_ids", device);
    FOR_EACH (chip, catalog->records[RECORD_CHIP]) {
        const struct record *family = catalog_find(catalog, RECORD_FAMILY, record_get(chip, "family"));
        if (!text_equal(record_get(family, "vendor"), model.vendor_id) ||
            (model.chip && model.chip->sequence > chip->sequence))
            continue;
        bool listed = record_lists_id(chip, "ids", device);
        if (!listed && !record_lists_id(chip, "ids_by_name", device))
            continue;
        model.chip = chip;
        model.family = family;
        model.inferred = !listed;
    }
    return model;
}

bool model_is_any(const struct gpu_model *model, struct text_list selectors)
{
    return text_matches_any(model->pci_id, selectors) ||
           (model->chip &&
            (text_matches_any(model->chip->id, selectors) || text_matches_any(model->family->id, selectors)));
}

const char *model_name(const struct gpu_model *model)
{
    if (!*model->vendor_id)
        return "CPU";
    return text_format("%s %s", text_or(record_get(model->vendor, "name"), "Device"),
                       model->chip ? model->chip->id : model->pci_id);
}
