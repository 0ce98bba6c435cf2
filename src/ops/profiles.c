/* `profile list`, `show` and `match`. */
#include "ops/profiles.h"

#include "machine/installed.h"
#include "ops/ops.h"
#include "profile/availability.h"
#include "profile/rank.h"
#include "profile/stack.h"
#include "profile/version.h"
#include "util/mem.h"

#include <stdlib.h>
#include <string.h>

const struct record *profile_named(struct session *session, const char *id)
{
    const struct record *profile = catalog_find(session->catalog, RECORD_PROFILE, text_lower(id));
    if (!profile)
        fail(&session->error, ERROR_USAGE,
             "there is no profile called '%s'. 'oclctl profile list' shows them all", id);
    return profile;
}

static json_t *describe_profile(const struct catalog *catalog, const struct record *profile)
{
    static const char *const plain[] = {"title", "verdict", "stack",   "evidence", "shown",
                                        "date",  "source",  "symptom", "way_out"};
    json_t *object = json_object();
    doc_set_text(object, "id", profile->id);
    FOR_EACH_ROW (key, plain)
        doc_set_text(object, *key, record_get(profile, *key));
    doc_set_flag(object, "inferred", record_flag(profile, "inferred"));
    doc_set_text(object, "status",
                 profile_status(profile, catalog_find(catalog, RECORD_STACK, record_get(profile, "stack"))));
    doc_set(object, "sources", doc_strings(record_values(profile, "source")));
    doc_set(object, "gpus", doc_strings(record_items(profile, "gpus")));
    doc_set(object, "distros", doc_strings(record_items(profile, "distro")));
    doc_set_text(object, "file", profile->builtin ? NULL : profile->file);
    return object;
}

json_t *op_profile_list(struct session *session, struct text_list arguments)
{
    (void)arguments;
    json_t *document = json_object(), *profiles = doc_new_array(document, "profiles");
    FOR_EACH (profile, session->catalog->records[RECORD_PROFILE])
        json_array_append(profiles, describe_profile(session->catalog, profile));
    return document;
}

json_t *op_profile_show(struct session *session, struct text_list arguments)
{
    const struct record *profile = profile_named(session, list_first(arguments));
    if (!profile)
        return NULL;
    json_t *document = describe_profile(session->catalog, profile),
           *entries = doc_new_array(document, "entries");
    FOR_EACH (entry, profile->entries) {
        json_t *item = doc_new_item(entries);
        doc_set_text(item, "key", entry->key);
        doc_set_text(item, "value", entry->value);
        doc_set_text(item, "condition", entry->condition);
    }
    return document;
}

static json_t *describe_match(const struct catalog *catalog, const struct match *match)
{
    json_t *object = describe_profile(catalog, match->profile), *lines = doc_new_array(object, "comparison");
    doc_set_flag(object, "fits", match->fits);
    doc_set(object, "needs", doc_strings(match->needs));
    doc_set_text(object, "note", match->note);
    doc_set(object, "limits", doc_strings(record_values_if(&match->facts, match->profile, "limit")));
    doc_set(object, "variables", doc_strings(record_words_if(&match->facts, match->profile, "variable")));
    doc_set(object, "steps", advice_describe(match->steps));
    FOR_EACH (line, match->lines) {
        json_t *item = doc_new_item(lines);
        doc_set_text(item, "aspect", line->aspect);
        doc_set_text(item, "machine", line->machine);
        doc_set_text(item, "profile", line->profile);
        doc_set_flag(item, "differs", line->need != NULL);
    }
    return object;
}

struct description {
    const struct match **ranking;
    json_t *profiles;
};
LIST_TYPE(description_list, const struct description);

/* GPUs that share a ranking share its description. */
static json_t *describe_ranking(const struct catalog *catalog, struct match_list ranked,
                                struct description_list *described)
{
    FOR_EACH (known, *described)
        if (known->ranking == ranked.items)
            return known->profiles;
    struct description description = {ranked.items, json_array()};
    FOR_EACH (match, ranked)
        json_array_append(description.profiles, describe_match(catalog, match));
    list_add(described, COPY(description));
    return description.profiles;
}

static json_t *describe_target(const struct match_host *host, const struct gpu *gpu,
                               struct description_list *described)
{
    const struct gpu_model *model = gpu ? &gpu->model : &cpu_model;
    struct match_list ranked = installed_matches(host, gpu);
    json_t *object = json_object();
    doc_set_text(object, "address", gpu ? gpu->address : NULL);
    doc_set_text(object, "pci_id", model->pci_id);
    doc_set_text(object, "name", gpu ? gpu->name : "CPU");
    doc_set_text(object, "family", model->family ? model->family->id : NULL);
    doc_set_text(object, "family_name", record_get(model->family, "name"));
    doc_set_flag(object, "family_inferred", model->inferred);
    doc_set(object, "profiles", describe_ranking(host->catalog, ranked, described));
    json_t *likely = doc_new_array(object, "likely_stacks");
    FOR_EACH (stack, LIST_IF(!match_best_good(ranked), host->catalog->records[RECORD_STACK])) {
        struct condition_facts facts = {&host->distro, host->kernel, model, NULL, NULL};
        if (stack_covers_vendor(stack, model) && !record_get(stack, "status") &&
            !stack_has_dropped(&facts, stack))
            json_array_append(likely, doc_string(stack->id));
    }
    return object;
}

static struct gpu *imagined_gpu(struct session *session, const char *id)
{
    const char *hex = "0123456789abcdef", *vendor = text_before(id, ":"),
               *device = text_or(text_after(id, ":"), "");
    if (strlen(vendor) != 4 || strlen(device) != 4 || !text_made_of(vendor, hex) ||
        !text_made_of(device, hex)) {
        fail(&session->error, ERROR_USAGE,
             "--gpu takes a PCI id such as 1002:67df, as 'lspci -nn' shows it, not '%s'", id);
        return NULL;
    }
    struct gpu *gpu = NEW(struct gpu);
    gpu->model = model_identify(session->catalog, (unsigned)strtoul(vendor, NULL, 16),
                                (unsigned)strtoul(device, NULL, 16));
    gpu->name = model_name(&gpu->model);
    return gpu;
}

static struct distro imagined_distro(struct session *session, const char *text)
{
    struct text_list parts = text_split(text, ": ");
    const char *id = text_or(list_first(parts), ""), *release = parts.count > 1 ? parts.items[1] : "";
    struct text_list fields = TEXTS(text_format("ID=%s", id), text_format("VERSION_ID=%s", release),
                                    text_format("VERSION_CODENAME=%s", release));
    struct distro distro = distro_identify(session->catalog, fields);
    if (!profile_id_valid(id) || parts.count > 2 || (*release && !distro.version))
        fail(&session->error, ERROR_USAGE,
             "--distro takes an id and a version, such as ubuntu:24.04 or arch, not '%s'", text);
    else if (!distro.tools)
        list_add(&session->warnings, text_format("Nothing is known of the distro '%s'.", id));
    return distro;
}

static struct match_host *imagined_host(struct session *session, const struct machine *machine)
{
    const struct options *options = &session->options;
    struct match_host *host = NEW(struct match_host);
    /* Another distro would bring another kernel. */
    *host = (struct match_host){session->catalog, machine->os.distro,
                                options->distro ? NULL : machine->os.kernel_version, .imaginary = true,
                                .rankings = NEW(struct ranking_list)};
    if (options->distro)
        host->distro = imagined_distro(session, text_lower(options->distro));
    if (options->kernel && !(host->kernel = version_prefix(text_trim(options->kernel))))
        fail(&session->error, ERROR_USAGE, "--kernel takes a version such as 6.8, not '%s'", options->kernel);
    return host;
}

json_t *op_profile_match(struct session *session, struct text_list arguments)
{
    (void)arguments;
    const struct options *options = &session->options;
    const struct machine *machine = session_machine(session);
    if (!machine)
        return NULL;
    const struct match_host *host = options->gpu || options->distro || options->kernel
                                        ? imagined_host(session, machine)
                                        : installed_host(machine);
    struct gpu_list gpus = options->gpu
                               ? LIST_OF(gpu_list, imagined_gpu(session, text_lower(text_trim(options->gpu))))
                               : machine->gpus;
    if (session->error.kind)
        return NULL;
    json_t *document = json_object();
    doc_set_text(document, "distro", distro_text(host->distro.id, host->distro.version));
    doc_set_text(document, "kernel", host->kernel);
    doc_set_flag(document, "imaginary", host->imaginary);
    json_t *targets = doc_new_array(document, "gpus");
    struct description_list described = {0};
    FOR_EACH (gpu, gpus)
        if (options->gpu || gpu_wants_opencl(gpu))
            json_array_append(targets, describe_target(host, gpu, &described));
    doc_set(document, "cpu", options->gpu ? NULL : describe_target(host, NULL, &described));
    return document;
}
