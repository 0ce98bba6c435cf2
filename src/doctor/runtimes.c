#include "doctor/runtimes.h"

#include "machine/recommended.h"
#include "profile/recommend/ships.h"
#include "profile/recommend/supports.h"
#include "profile/version.h"

/* An installed driver is worth advising only if it lacks its kernel or its module. */
static bool is_news(const struct recommendation *recommendation)
{
    return !recommendation->installed || recommendation->needs_module ||
           recommendation->kernel != KERNEL_AT_HAND;
}

static void advise_cpu_instead(const struct observations *seen, struct finding *finding)
{
    struct recommend_query query = recommended_by_tables(seen->machine, seen->host, NULL);
    const struct recommendation *best = list_first(recommend(&query));
    const struct advice *install = best ? list_first(recommendation_steps(&query, best)) : NULL;
    if (install && !best->shipment->needs_repository)
        finding_advise(finding,
                       text_format("To run OpenCL on the CPU instead, install %s", recommendation_name(best)),
                       install->command);
}

static const char *who_says_so(const struct record *support)
{
    static const char *const witnesses[GRADES] = {
        [GRADE_VENDOR_SUPPORTED] = "its maker",
        [GRADE_REPORTED_WORKING] = "a user's report",
        [GRADE_ENABLED_IN_SOURCE] = "its source code, though no run is on record",
    };
    return witnesses[record_choice(support, KEY_GRADE)];
}

void advise_runtime(const struct observations *seen, struct finding *finding, const struct gpu *gpu,
                    const struct record *except)
{
    struct recommend_query query = recommended_query(seen->machine, seen->host, gpu);
    struct recommendation_list all = recommend(&query);
    FOR_EACH (recommendation, all) {
        if (recommendation->shipment->stack == except || !is_news(recommendation))
            continue;
        finding_add_evidence(finding, "%s should work on it, according to %s",
                             recommendation_name(recommendation), who_says_so(recommendation->support));
        finding->recommended = recommendation->shipment->stack;
        finding->for_recommended = recommendation_steps(&query, recommendation);
        list_extend(&finding->advice, finding->for_recommended);
        advise_setup(&finding->advice);
        return;
    }
    if (!all.count)
        list_add_maybe(&finding->evidence, recommend_why_none(&query));
    finding_advise(finding, "See which drivers are known to work on it", "oclctl profile match");
    if (gpu && !seen->working.count && !supports_for(seen->machine->catalog, &gpu->model, NULL).count)
        advise_cpu_instead(seen, finding);
}

void advise_usual_module(const struct observations *seen, struct finding *finding, const struct gpu *gpu,
                         const struct record *stack)
{
    struct recommend_query query = recommended_query(seen->machine, seen->host, gpu);
    const struct recommendation *own = DOC_FIND(recommend(&query), shipment->stack->id, record_id(stack));
    const struct installed_stack *installed = host_installed(seen->host, stack);
    if (!own || own->shipment->needs_repository || !own->shipment->version || !installed ||
        !version_in(installed->version, text_before(own->shipment->version, ".")))
        return;
    struct text_list missing = missing_module_packages(&query, own->shipment);
    if (missing.count == own->shipment->modules.count && missing.count)
        advise_install(&finding->advice, &seen->host->distro,
                       "the module's package, unless you already have the module from another one", missing);
}

const char *unfit_module_package(const struct observations *seen, const struct gpu *gpu,
                                 const struct record *stack, struct advice_list *advice)
{
    if (!record_flag(stack, KEY_MATCHES_MODULE))
        return NULL;
    struct recommend_query query = recommended_query(seen->machine, seen->host, gpu);
    const struct recommendation *own = DOC_FIND(recommend(&query), shipment->stack->id, record_id(stack));
    if (!own || !own->unfit_module)
        return NULL;
    *advice = recommendation_steps(&query, own);
    return own->unfit_module;
}

/* The oldest kernel on which any stack is known to serve the GPU. NULL if some stack names no kernel. */
static const char *least_kernel(const struct catalog *catalog, const struct gpu *gpu)
{
    const char *least = NULL;
    FOR_EACH (support, supports_for(catalog, &gpu->model, NULL)) {
        const char *kernel = record_get(support, KEY_KERNEL);
        if (!kernel)
            return NULL;
        least = !least || version_compare(kernel, least) < 0 ? kernel : least;
    }
    return least;
}

/* The kernel version that the GPU needs. NULL if the running kernel will do, or may. */
static const char *kernel_lacked(const struct observations *seen, const struct gpu *gpu)
{
    struct recommend_query query = recommended_by_tables(seen->machine, seen->host, gpu);
    const struct recommendation *best = list_first(recommend(&query));
    if (best)
        return best->kernel == KERNEL_AT_HAND || best->kernel >= KERNEL_UNCONFIRMED
                   ? NULL
                   : record_get(best->support, KEY_KERNEL);
    const char *least = least_kernel(seen->machine->catalog, gpu), *running = seen->host->kernel;
    bool backports =
        record_flag(release_find(seen->host->catalog, &seen->host->distro), KEY_BACKPORTS_DRIVERS);
    return least && running && !backports && version_compare(running, least) < 0 ? least : NULL;
}

bool advise_newer_kernel(const struct observations *seen, struct finding *finding, const struct gpu *gpu)
{
    const char *kernel = kernel_lacked(seen, gpu);
    if (!kernel)
        return false;
    finding->remedy = text_format("Boot Linux %s or later, which this GPU needs.", kernel);
    advise_runtime(seen, finding, gpu, NULL);
    return true;
}
