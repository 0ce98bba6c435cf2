#include "ops/settings.h"

#include "machine/installed.h"
#include "plan/step.h"
#include "profile/stack.h"

LIST_TYPE(facts_list, const struct condition_facts);

/* The facts for the stack's conditions: a set for each GPU that the ICD is made for, or one for the CPU. */
static struct facts_list facts_about(const struct machine *machine, const struct icd *icd)
{
    const char *version = installed_version(machine, icd->stack, icd->real);
    struct facts_list all = {0};
    FOR_EACH (gpu, machine->gpus) {
        if (icd_suits(icd, gpu)) {
            struct condition_facts facts = machine_facts(machine, gpu, version);
            list_add(&all, COPY(facts));
        }
    }
    if (stack_serves_no_gpu(icd->stack) || !machine->gpus.count) {
        struct condition_facts facts = machine_facts(machine, NULL, version);
        list_add(&all, COPY(facts));
    }
    return all;
}

/* The stack's own value, or what opts its devices in. A list keeps the items that it has now. */
static const char *value_for(const struct machine *machine, const struct record *stack,
                             struct facts_list devices, const char *assignment)
{
    const char *name = text_before(assignment, "=");
    struct text_list values = TEXTS(text_after(assignment, "="));
    FOR_EACH (facts, LIST_IF(!values.count, devices))
        list_add_maybe(&values, stack_opt_in(stack, facts, name));
    if (!values.count || !catalog_is_list_variable(machine->catalog, name))
        return list_first(values);
    return step_assign(machine, text_format("%s=%s", name, text_join(values, ",")))->value;
}

static void add_settings(struct setting_doc_list *settings, const struct machine *machine,
                         const struct icd *icd)
{
    struct facts_list devices = facts_about(machine, icd);
    FOR_EACH (facts, devices) {
        FOR_EACH (line, record_values_if(facts, icd->stack, KEY_SETTING)) {
            const char *assignment = text_before(line, " "), *name = text_before(assignment, "=");
            if (!DOC_FIND(*settings, name, name))
                list_add(settings,
                         MAKE(setting_doc, .name = name,
                              .value = value_for(machine, icd->stack, devices, assignment),
                              .meaning = text_after(line, " "), .stack_name = stack_name(icd->stack)));
        }
    }
}

json_t *op_settings(struct session *session, struct text_list arguments)
{
    (void)arguments;
    const struct machine *machine = session_machine(session);
    struct settings_doc document = {0};
    if (!machine)
        return NULL;
    /* The settings of enabled drivers come first. */
    struct icd_list icds = icds_enabled(machine->icds);
    list_extend(&icds, machine->icds);
    FOR_EACH (icd, icds)
        if (icd->stack)
            add_settings(&document.settings, machine, icd);
    return settings_doc_write(&document);
}
