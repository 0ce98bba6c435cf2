#include "probe/share.h"

#include "machine/icds/layer.h"
#include "machine/ldso/library.h"
#include "machine/ldso/library_file.h"
#include "profile/stack.h"
#include "util/files.h"
#include "util/mem.h"

struct claim {
    const struct machine *machine;
    const struct icd *icd;
    const struct probe_result *all;
    struct probe_result *share;
};

/* Each of these is a question that only a run alone can answer. */

static bool trouble_has_no_owner(const struct claim *claim)
{
    return claim->all->state.outcome >= OUTCOME_CRASHED || claim->all->listing_failed;
}

static bool a_device_failed(const struct claim *claim)
{
    return result_is_failure(claim->share);
}

static bool a_layer_had_a_hand_in_it(const struct claim *claim)
{
    return layers_read(claim->machine, &claim->machine->loader).count;
}

static bool a_driver_changed_the_environment(const struct claim *claim)
{
    FOR_EACH (name, claim->all->changed_variables)
        if (!text_matches_any(name,
                              record_items(catalog_system(claim->machine->catalog), KEY_HARMLESS_VARIABLES)))
            return true;
    return false;
}

/* Then the loader may list its platform twice. */
static bool another_file_names_it(const struct claim *claim)
{
    FOR_EACH (other, icds_enabled(claim->machine->icds))
        if (other != claim->icd && text_equal(other->real, claim->icd->real))
            return true;
    return false;
}

/* Another driver may have kept it from that GPU. */
static bool a_gpu_may_be_missing(const struct claim *claim)
{
    FOR_EACH (gpu, claim->machine->gpus)
        if ((claim->icd->stack ? icd_is_meant_for(claim->icd, gpu) : gpu_wants_opencl(gpu)) &&
            !devices_serve(claim->share->devices, gpu))
            return true;
    return false;
}

static bool is_steered_by_a_variable(const struct claim *claim)
{
    FOR_EACH (assignment, claim->machine->variables)
        if (stack_reads_variable(claim->icd->stack, text_before(assignment, "=")))
            return true;
    return false;
}

/* WSL shows none of its GPUs, and a container may have their nodes and no bus. */
static bool gpus_may_be_hidden(const struct machine *machine)
{
    FOR_EACH (nodes,
              LIST_IF(!machine->gpus.count, TEXTS("/dev/dri/renderD*", "/dev/nvidia[0-9]*", "/dev/kfd")))
        if (tree_glob(&machine->tree, nodes).count)
            return true;
    return machine->os.wsl;
}

/* An empty platform is expected only of a driver for GPUs that are not here. What was printed may be this
 * driver's complaint. */
static bool should_have_had_a_device(const struct claim *claim)
{
    const struct record *stack = claim->icd->stack;
    return !claim->share->devices.count &&
           (!stack || stack_serves_no_gpu(stack) || gpus_may_be_hidden(claim->machine) ||
            is_steered_by_a_variable(claim) || *text_or(claim->all->output, ""));
}

/* Its library may only hand over to another one, or be no driver at all. */
static bool its_platform_is_unknown(const struct claim *claim)
{
    if (claim->share->platforms.count)
        return false;
    struct text_list named = {0};
    FOR_EACH (icd, icds_enabled(claim->machine->icds))
        list_add_maybe(&named, icd->real);
    FOR_EACH (library, claim->all->platform_libraries)
        if (!list_has_text(named, library))
            return true;
    return !library_binary(claim->machine, claim->icd->real, true)->is_driver;
}

static bool was_loaded(const struct claim *claim, const char *path)
{
    FOR_EACH (loaded, claim->all->libraries)
        if (text_equal(path_name(loaded), path_name(path)) &&
            (text_equal(loaded, path) ||
             text_equal(library_real(claim->machine, loaded), library_real(claim->machine, path))))
            return true;
    return false;
}

/* ld.so takes a library that is in the process already, so a driver can live on one that another brought. */
static bool would_load_other_libraries(const struct claim *claim)
{
    struct dependencies needs = library_dependencies(claim->machine, claim->icd->resolved);
    FOR_EACH (path, needs.found)
        if (!was_loaded(claim, path))
            return true;
    return needs.missing.count;
}

void share_read_ahead(void *machine)
{
    FOR_EACH (icd, icds_enabled(((const struct machine *)machine)->icds))
        if (icd->real && library_binary(machine, icd->real, true)->is_driver)
            library_dependencies(machine, icd->resolved);
}

static struct probe_result *part_of(const struct probe_result *all, const char *library)
{
    struct probe_result *share = MAKE(probe_result, .finished = true, .is_share = true);
    for (size_t i = 0; i < all->platforms.count; i++)
        if (text_equal(all->platform_libraries.items[i], library))
            list_add_maybe(&share->platforms, all->platforms.items[i]);
    FOR_EACH (device, all->devices) {
        if (text_equal(device->library, library)) {
            list_add(&share->devices, device);
            share->seconds += device->seconds;
        }
    }
    result_conclude(share, 0, false);
    return share;
}

struct probe_result *share_of(const struct probe *together, const struct icd *icd)
{
    static bool (*const questions[])(const struct claim *) = {
        trouble_has_no_owner,     a_device_failed,         a_driver_changed_the_environment,
        a_layer_had_a_hand_in_it, another_file_names_it,   a_gpu_may_be_missing,
        should_have_had_a_device, its_platform_is_unknown, would_load_other_libraries};
    if (!icd->real || !together->result->finished)
        return NULL;
    struct claim claim = {together->machine, icd, together->result, part_of(together->result, icd->real)};
    FOR_EACH_ROW (question, questions)
        if ((*question)(&claim))
            return NULL;
    return claim.share;
}
