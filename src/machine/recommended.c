#include "machine/recommended.h"

#include "machine/gpus/modules.h"
#include "machine/packages/simulation.h"
#include "profile/recommend/supports.h"
#include "profile/stack.h"
#include "profile/version.h"
#include "util/mem.h"

struct recommend_query recommended_by_tables(const struct machine *machine, const struct match_host *host,
                                             const struct gpu *gpu)
{
    const char *driver = gpu && !host->imaginary ? gpu->driver : NULL;
    return (struct recommend_query){
        host, MAKE(match_gpu, gpu ? &gpu->model : &cpu_model, driver, gpu ? gpu->resizable_bar : UNKNOWN),
        shipments_known(host->catalog, &host->distro),
        .module_version = module_version(&machine->tree, catalog_find(host->catalog, RECORD_DRIVER, driver))};
}

struct text_list recommended_offers(const struct machine *machine, const struct package_manager *manager)
{
    struct text_list names = shipped_names(machine->catalog, &machine->os.distro, NULL);
    FOR_EACH (driver, machine->catalog->records[RECORD_DRIVER]) {
        const char *loaded = module_version(&machine->tree, driver);
        FOR_EACH (shipment, LIST_IF(loaded, shipments_known(machine->catalog, &machine->os.distro))) {
            const struct shipment *branch = shipment_of_branch(shipment, loaded);
            if (branch)
                list_add_new_text(&names, list_first(branch->packages));
        }
    }
    return manager_offers(manager, names);
}

/* The library of the very module that is loaded spares the user a new module and a reboot. */
static void add_loaded_branch(struct recommend_query *query, struct text_list offers)
{
    FOR_EACH (shipment, LIST_IF(query->module_version, list_copy(query->shipments))) {
        const struct shipment *branch = shipment_of_branch(shipment, query->module_version);
        if (branch && text_equal(assignment_get(offers, list_first(branch->packages)), query->module_version))
            list_add_maybe(&query->shipments, branch);
    }
}

static bool brings_a_module(const struct recommend_query *query)
{
    FOR_EACH (shipment, query->shipments)
        if (shipment->modules.count && stack_covers_vendor(shipment->stack, query->gpu->model))
            return true;
    return false;
}

struct recommend_query recommended_query_given(const struct machine *machine, const struct match_host *host,
                                               const struct gpu *gpu, struct text_list offers)
{
    struct recommend_query query = recommended_by_tables(machine, host, gpu);
    /* No offer at all means that there are no indexes to ask. */
    if (offers.count)
        query.shipments = shipments_offered(host->catalog, &host->distro, offers);
    add_loaded_branch(&query, offers);
    FOR_EACH (package, LIST_IF(!host->imaginary && brings_a_module(&query),
                               shipped_modules(host->catalog, &host->distro)))
        list_add_if(&query.installed_modules, installed_package_version(machine, package), package);
    return query;
}

/* A newer one has come from elsewhere, so a plain install may not get the table's version. */
static bool would_go_back(const struct recommend_query *query, const struct shipment *shipment)
{
    const struct installed_stack *installed = host_installed(query->host, shipment->stack);
    return installed && installed->version && shipment->version &&
           version_compare(installed->version, shipment->version) > 0;
}

static bool tables_suffice(const struct recommend_query *query)
{
    const struct recommendation *best = list_first(recommend(query));
    return release_find(query->host->catalog, &query->host->distro) &&
           (!best || best->installed ||
            (!best->shipment->needs_repository && !query->module_version &&
             !would_go_back(query, best->shipment)));
}

struct recommend_query recommended_query(const struct machine *machine, const struct match_host *host,
                                         const struct gpu *gpu)
{
    struct recommend_query query = recommended_by_tables(machine, host, gpu);
    const struct package_manager *manager =
        host->imaginary || tables_suffice(&query) ? NULL : machine_manager(machine);
    struct package_versions *known = machine->packages;
    if (manager && !known->asked_for_offers) {
        known->offers = recommended_offers(machine, manager);
        known->asked_for_offers = true;
    }
    return recommended_query_given(machine, host, gpu, LIST_IF(manager, known->offers));
}

static void add_stack(struct record_list *stacks, const struct record *stack)
{
    list_add_maybe(stacks, list_has(*stacks, stack) ? NULL : stack);
}

struct record_list recommended_stacks(const struct machine *machine, const struct match_host *host,
                                      const struct gpu *gpu)
{
    struct recommend_query query = recommended_by_tables(machine, host, gpu);
    struct record_list stacks = {0};
    FOR_EACH (recommendation, recommend(&query))
        add_stack(&stacks, record_flag(recommendation->support, KEY_LAST_RESORT)
                               ? NULL
                               : recommendation->shipment->stack);
    FOR_EACH (row, supports_for(host->catalog, query.gpu->model, NULL))
        add_stack(&stacks, record_flag(row, KEY_LAST_RESORT)
                               ? NULL
                               : catalog_find(host->catalog, RECORD_STACK, record_get(row, KEY_STACK)));
    FOR_EACH (match, installed_matches(host, gpu))
        add_stack(&stacks, profile_is_good(match->profile) ? match->stack : NULL);
    return stacks;
}
