#include "machine/machine.h"

#include "machine/environment.h"
#include "machine/ldso/library_file.h"
#include "util/mem.h"

bool machine_within_limits(const struct machine *machine, const char *verb, struct error *error)
{
    const struct {
        size_t count, most;
        const char *place, *things;
    } limits[] = {
        {machine->icds.count, ICDS_MAX, VENDORS_DIRECTORY, ".icd files"},
        {machine->ldconf.paths.count, LIBRARY_PATHS_MAX, LDCONF_FILE, "library directories"},
        {machine->login.count, VARIABLES_MAX, ENVIRONMENT_FILE, "variables"},
    };
    FOR_EACH_ROW (limit, limits)
        if (limit->count > limit->most)
            return fail(error, ERROR_SYSTEM, "%s %s more than %zu %s", limit->place, verb, limit->most,
                        limit->things);
    return true;
}

struct machine *machine_read_software(const struct catalog *catalog, const char *root,
                                      const struct view *view, struct text_list shell, struct error *error)
{
    struct machine *machine = NEW(struct machine);
    *machine = (struct machine){.catalog = catalog, .tree = {.root = root}, .view = *view, .shell = shell};
    clock_gettime(CLOCK_REALTIME, &machine->read_at);
    machine->packages = NEW(struct package_versions);
    machine->library_files = library_files_new();
    machine->os = os_read(&machine->tree, catalog);
    machine->cache = ldcache_read(&machine->tree);
    machine->holds = holds_read(&machine->tree);
    machine_refresh(machine);
    return machine_within_limits(machine, "holds", error) ? machine : NULL;
}

struct machine *machine_read(const struct catalog *catalog, const char *root, const struct view *view,
                             struct text_list shell, struct error *error)
{
    struct machine *machine = machine_read_software(catalog, root, view, shell, error);
    if (machine)
        machine->gpus = gpus_read(&machine->tree, catalog);
    return machine;
}

struct machine *machine_reread(const struct machine *machine)
{
    struct machine *now = machine_copy(machine_real(machine));
    clock_gettime(CLOCK_REALTIME, &now->read_at);
    now->library_files = library_files_new();
    now->cache = ldcache_read(&now->tree);
    now->holds = holds_read(&now->tree);
    machine_refresh(now);
    return now;
}

void machine_refresh(struct machine *machine)
{
    machine->login = environment_read(&machine->tree);
    machine->variables = list_copy(machine->login);
    assignment_merge(&machine->variables, machine->shell);
    machine->ldconf = ldconf_read(&machine->tree);
    machine->loader = loader_read(machine);
    machine->vendors = vendors_of(&machine->loader, machine->catalog);
    machine->icds = icds_read(machine);
}

struct machine *machine_copy(const struct machine *machine)
{
    return (struct machine *)COPY(*machine);
}

struct machine *machine_with_shell(const struct machine *machine, struct text_list shell)
{
    struct machine *copy = machine_copy(machine);
    copy->shell = shell;
    machine_refresh(copy);
    return copy;
}

struct machine *machine_with_view(const struct machine *machine, struct view view)
{
    struct machine *copy = machine_copy(machine);
    copy->view = view;
    return copy;
}

struct machine *machine_with_node_groups(const struct machine *machine)
{
    return machine_with_view(machine, view_with_node_groups(&machine->view, &machine->tree, machine->gpus));
}

struct text_list machine_environment(const struct machine *machine)
{
    return view_environment(&machine->view, &machine->tree, machine->variables);
}

const struct machine *machine_real(const struct machine *machine)
{
    return machine->predicted_from ? machine->predicted_from : machine;
}

struct condition_facts machine_facts(const struct machine *machine, const struct gpu *gpu,
                                     const char *version)
{
    return (struct condition_facts){.distro = &machine->os.distro,
                                    .kernel = machine->os.kernel_version,
                                    .gpu = gpu ? &gpu->model : &cpu_model,
                                    .driver = gpu ? gpu->driver : NULL,
                                    .version = version};
}
