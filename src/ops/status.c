/* What is there, without loading a driver. */
#include "machine/installed.h"
#include "machine/layer.h"
#include "ops/ops.h"
#include "profile/rank.h"
#include "profile/stack.h"
#include "util/mem.h"

static json_t *profile_brief(const struct match *match)
{
    if (!match)
        return NULL;
    json_t *brief = json_object();
    doc_set_text(brief, "id", match->profile->id);
    doc_set_text(brief, "title", record_get(match->profile, "title"));
    doc_set_flag(brief, "fits", match->fits);
    return brief;
}

static void describe_gpu(json_t *item, const struct match_host *host, const struct gpu *gpu)
{
    doc_set_text(item, "address", gpu->address);
    doc_set_text(item, "pci_id", gpu->model.pci_id);
    doc_set_text(item, "name", gpu->name);
    doc_set_text(item, "kernel_driver", gpu->driver);
    doc_set_text(item, "family", gpu->model.family ? gpu->model.family->id : NULL);
    doc_set_text(item, "family_name", record_get(gpu->model.family, "name"));
    doc_set_text(item, "power", gpu->powered_off ? "off" : gpu->power);
    doc_set_flag(item, "asleep", gpu->asleep);
    doc_set_flag(item, "wants_opencl", gpu_wants_opencl(gpu));
    doc_set(item, "nodes", doc_strings(gpu->nodes));
    struct match_list ranked = installed_matches(host, gpu);
    const struct match *first = list_first(ranked);
    doc_set(item, "best_profile", profile_brief(match_best_good(ranked)));
    doc_set(item, "known_bad", profile_brief(first && first->tier == TIER_BAD_HERE ? first : NULL));
}

static void describe_icd(json_t *item, const struct machine *machine, const struct match_host *host,
                         const struct icd *icd)
{
    const struct installed_stack *installed = icd->real ? host_installed(host, icd->stack) : NULL;
    bool is_by_path = record_get(icd->stack, "version_after") != NULL;
    doc_set_text(item, "file", icd->file);
    doc_set_flag(item, "enabled", icd->enabled);
    doc_set_text(item, "path", icd->path);
    doc_set_text(item, "library", icd->library);
    doc_set_text(item, "resolved", icd->resolved);
    doc_set_text(item, "stack", icd->stack ? icd->stack->id : NULL);
    doc_set_text(item, "stack_name", record_get(icd->stack, "name"));
    doc_set_text(item, "version",
                 is_by_path  ? installed_version(machine, icd->stack, icd->real)
                 : installed ? installed->version
                             : NULL);
    doc_set_text(item, "problem",
                 icd->flaw       ? icd->flaw
                 : icd->resolved ? NULL
                                 : "names a library that is not found");
    doc_set_flag(item, "cpu", stack_serves_no_gpu(icd->stack));
    json_t *gpus = doc_new_array(item, "meant_for");
    FOR_EACH (gpu, machine->gpus)
        if (icd_is_meant_for(icd, gpu) && stack_accepts_driver(icd->stack, gpu->driver))
            json_array_append(gpus, doc_string(gpu->address));
}

static void add_unregistered(json_t *document, const struct machine *machine, struct found_driver_list found)
{
    json_t *drivers = doc_new_array(document, "unregistered");
    FOR_EACH (driver, found) {
        if (driver_is_registered(machine, driver))
            continue;
        json_t *item = doc_new_item(drivers);
        doc_set_text(item, "library", driver->library);
        doc_set_text(item, "resolved", driver->path);
        doc_set_text(item, "stack", driver->stack ? driver->stack->id : NULL);
        doc_set_text(item, "stack_name", record_get(driver->stack, "name"));
    }
}

static void add_paths(json_t *document, const struct machine *machine)
{
    json_t *paths = doc_new_array(document, "library_paths");
    FOR_EACH (path, machine->ldconf.paths) {
        json_t *item = doc_new_item(paths);
        doc_set_text(item, "directory", path->directory);
        doc_set_flag(item, "enabled", path->enabled);
        doc_set_text(item, "file", path->file);
        doc_set_flag(item, "system",
                     !text_equal(path->file, LDCONF_OURS) &&
                         ldconf_is_system(&machine->tree, path->directory));
        doc_set_flag(item, "exists", tree_is_directory(&machine->tree, path->directory));
    }
}

static void add_variables_of(json_t *variables, const struct machine *machine, struct text_list assignments,
                             const char *source)
{
    FOR_EACH (assignment, assignments) {
        const char *name = text_before(assignment, "="), *value = text_after(assignment, "=");
        bool inherited =
            text_equal(source, "shell") && text_equal(assignment_get(machine->login, name), value);
        if (inherited || !catalog_variable_matters(machine->catalog, name))
            continue;
        json_t *item = doc_new_item(variables);
        doc_set_text(item, "name", name);
        doc_set_text(item, "value", value);
        doc_set_text(item, "source", source);
    }
}

static void add_variables(json_t *document, const struct machine *machine)
{
    json_t *variables = doc_new_array(document, "variables");
    add_variables_of(variables, machine, machine->login, "login");
    add_variables_of(variables, machine, machine->shell, "shell");
}

static void add_system(json_t *document, const struct machine *machine)
{
    json_t *os = doc_new_object(document, "os"), *loader = doc_new_object(document, "loader");
    doc_set_text(os, "name", machine->os.name);
    doc_set_text(os, "distro", machine->os.distro.id);
    doc_set_text(os, "version", machine->os.distro.version);
    doc_set_text(os, "kernel", machine->os.kernel);
    doc_set_text(loader, "path", machine->loader.path);
    doc_set_text(loader, "kind", loader_kind_name(&machine->loader));
    doc_set_text(loader, "vendors", machine->loader.vendors);
}

static void add_layers(json_t *document, const struct machine *machine)
{
    json_t *layers = doc_new_array(document, "layers");
    FOR_EACH (layer, layers_read(machine, &machine->loader)) {
        json_t *item = doc_new_item(layers);
        doc_set_text(item, "file", layer->file);
        doc_set_text(item, "library", layer->library);
        doc_set_text(item, "resolved", layer->resolved);
    }
}

static void add_everything(json_t *document, const struct machine *machine)
{
    struct found_driver_list drivers = search_usual_drivers(machine);
    const struct match_host *host = installed_host_given(machine, drivers);
    add_system(document, machine);
    json_t *gpus = doc_new_array(document, "gpus"), *icds = doc_new_array(document, "icds");
    FOR_EACH (gpu, machine->gpus)
        describe_gpu(doc_new_item(gpus), host, gpu);
    FOR_EACH (icd, machine->icds)
        describe_icd(doc_new_item(icds), machine, host, icd);
    add_unregistered(document, machine, drivers);
    add_layers(document, machine);
    add_paths(document, machine);
    add_variables(document, machine);
}

static json_t *describe(struct session *session, void (*add)(json_t *, const struct machine *))
{
    const struct machine *machine = session_machine(session);
    json_t *document = machine ? json_object() : NULL;
    if (machine)
        add(document, machine);
    return document;
}

json_t *op_status(struct session *session, struct text_list arguments)
{
    (void)arguments;
    return describe(session, add_everything);
}

json_t *op_path_list(struct session *session, struct text_list arguments)
{
    (void)arguments;
    return describe(session, add_paths);
}

json_t *op_env_list(struct session *session, struct text_list arguments)
{
    (void)arguments;
    return describe(session, add_variables);
}
