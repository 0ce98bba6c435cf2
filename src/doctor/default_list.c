/* A list variable such as RUSTICL_ENABLE replaces the list that was built into its driver. So its value
 * must also name what the driver lists without the variable. */
#include "doctor/remedies.h"
#include "machine/installed.h"
#include "profile/stack.h"
#include "profile/variables.h"

/* What the variable must hold for the driver to list this GPU, or its CPU device (NULL). */
static const char *item_for(const struct starting_point *at, const char *name, const struct gpu *gpu)
{
    struct condition_facts facts = installed_facts(at->machine, at->icd, gpu);
    return stack_opt_in(at->icd->stack, &facts, name);
}

/* Whether the GPU may be unlisted only for being asleep or untested. A GPU that any driver lists is awake. */
static bool is_out_of_sight(const struct starting_point *at, const struct gpu *gpu)
{
    struct prober *prober = at->doctor->prober;
    return !prober || ((gpu->asleep || gpu->powered_off || !gpu->driver) &&
                       !devices_may_serve(probe_together(prober, at->machine)->devices, gpu));
}

static bool is_served_by_default(const struct starting_point *at, const char *name, const struct gpu *gpu)
{
    return devices_may_serve(at->result->devices, gpu) ||
           (icd_suits(at->icd, gpu) &&
            list_has_text(stack_items(at->icd->stack, KEY_DEFAULT_ITEMS, name), item_for(at, name, gpu)) &&
            is_out_of_sight(at, gpu));
}

static struct text_list default_items(const struct starting_point *at, const char *name)
{
    struct text_list items = {0};
    FOR_EACH (device, at->result->devices)
        list_add_maybe(&items, device_is_cpu(device) ? item_for(at, name, NULL) : NULL);
    FOR_EACH (gpu, at->machine->gpus)
        list_add_maybe(&items, is_served_by_default(at, name, gpu) ? item_for(at, name, gpu) : NULL);
    return items;
}

const char *default_list_keep(const struct starting_point *at, const char *assignment)
{
    const char *name = text_before(assignment, "="), *value = text_after(assignment, "=");
    if (!catalog_is_list_variable(at->machine->catalog, name))
        return assignment;
    const char *present = assignment_get(at->machine->login, name);
    struct text_list defaults = default_items(at, name), items = {0};
    FOR_EACH (item, present ? list_items(present) : defaults)
        if (list_has_text(defaults, text_before(item, ":")) &&
            !list_has_text(list_item_names(value), text_before(item, ":")))
            list_add_new_text(&items, item);
    list_add_maybe(&items, value);
    return text_format("%s=%s", name, text_join(items, ","));
}
