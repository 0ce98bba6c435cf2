#include "doctor/default_list.h"

#include "machine/installed.h"
#include "profile/stack.h"
#include "profile/variables.h"

/* What the variable must hold for the driver to list this GPU, or its CPU device (NULL). */
static const char *item_for(const struct list_reader *reader, const char *name, const struct gpu *gpu)
{
    struct condition_facts facts = installed_facts(reader->machine, reader->icd, gpu);
    return stack_opt_in(reader->icd->stack, &facts, name);
}

/* Whether the GPU may be unlisted only for being asleep or untested. A GPU that any driver lists is awake. */
static bool is_out_of_sight(const struct list_reader *reader, const struct gpu *gpu)
{
    struct prober *prober = reader->prober;
    return !prober || ((gpu->asleep || gpu->powered_off || !gpu->driver) &&
                       !devices_may_serve(probe_together(prober, reader->machine)->devices, gpu));
}

static bool is_served_by_default(const struct list_reader *reader, const char *name, const struct gpu *gpu)
{
    return devices_may_serve(reader->listed, gpu) ||
           (icd_suits(reader->icd, gpu) &&
            list_has_text(stack_items(reader->icd->stack, KEY_DEFAULT_ITEMS, name),
                          item_for(reader, name, gpu)) &&
            is_out_of_sight(reader, gpu));
}

static struct text_list default_items(const struct list_reader *reader, const char *name)
{
    struct text_list items = {0};
    FOR_EACH (device, reader->listed)
        list_add_maybe(&items, device_is_cpu(device) ? item_for(reader, name, NULL) : NULL);
    FOR_EACH (gpu, reader->machine->gpus)
        list_add_maybe(&items, is_served_by_default(reader, name, gpu) ? item_for(reader, name, gpu) : NULL);
    return items;
}

const char *default_list_keep(const struct list_reader *reader, const char *assignment)
{
    const char *name = text_before(assignment, "="), *value = text_after(assignment, "=");
    if (!catalog_is_list_variable(reader->machine->catalog, name))
        return assignment;
    const char *present = assignment_get(reader->machine->login, name);
    struct text_list defaults = default_items(reader, name), items = {0};
    FOR_EACH (item, present ? list_items(present) : defaults)
        if (list_has_text(defaults, text_before(item, ":")) &&
            !list_has_text(list_item_names(value), text_before(item, ":")))
            list_add_new_text(&items, item);
    list_add_maybe(&items, value);
    return text_format("%s=%s", name, text_join(items, ","));
}
