/* `profile save`. */
#include "machine/installed.h"
#include "machine/library.h"
#include "machine/userprofiles.h"
#include "ops/ops.h"
#include "profile/load.h"
#include "profile/stack.h"
#include "profile/validate.h"
#include "util/files.h"
#include "util/mem.h"
#include "util/process.h"
#include "util/store.h"

#include <string.h>
#include <unistd.h>

struct draft {
    const struct test *test;
    struct icd_result_list working; /* with one that serves a GPU first */
    struct text_list lines;
};

static void put(struct draft *draft, const char *key, const char *value)
{
    if (value && *value)
        list_add_new_text(&draft->lines, text_format("%s = %s\n", key, value));
}

static struct icd_result_list working_icds(const struct test *test)
{
    struct icd_result_list on_gpus = {0}, others = {0};
    FOR_EACH (alone, test->alone) {
        const struct device *device = list_first(result_working(alone->result));
        if (device)
            list_add(device->gpu ? &on_gpus : &others, alone);
    }
    list_extend(&on_gpus, others);
    return on_gpus;
}

static void put_set_up(struct draft *draft)
{
    const struct machine *machine = draft->test->machine;
    FOR_EACH (alone, draft->working) {
        put(draft, "icd", text_format("%s %s", alone->icd->file, alone->icd->library));
        FOR_EACH (library, library_dependencies(machine, alone->icd->resolved).found)
            FOR_EACH (path, machine->ldconf.paths)
                if (path->enabled && text_equal(path->directory, path_parent(library)) &&
                    !ldconf_is_system(&machine->tree, path->directory))
                    put(draft, "directory", path->directory);
    }
    FOR_EACH (assignment, machine->login)
        if (!assignment_problem(machine->catalog, assignment))
            put(draft, "variable", assignment);
}

static void put_machine(struct draft *draft, const struct icd *lead)
{
    const struct machine *machine = draft->test->machine;
    FOR_EACH (device, test_working(draft->test))
        put(draft, "gpus", device->gpu ? device->gpu->model.pci_id : "cpu");
    put(draft, "distro", distro_text(machine->os.distro.id, machine->os.distro.version));
    put(draft, "kernel_tested", machine->os.kernel_version);
    put(draft, "version_tested", installed_version(machine, lead->stack, lead->real));
}

static const char *draft_profile(const struct test *test, const char *id)
{
    struct draft draft = {test, working_icds(test),
                          TEXTS(text_format("format = %d\n\n[profile %s]\n", PROFILE_FORMAT, id))};
    const struct icd *lead = draft.working.items[0]->icd;
    const struct distro *distro = &test->machine->os.distro;
    put(&draft, "title",
        text_format("%s on %s, as saved", lead->stack ? stack_name(lead->stack) : lead->file,
                    distro_text(distro->id, distro->version)));
    put(&draft, "verdict", "good");
    put(&draft, "stack", lead->stack ? lead->stack->id : text_format("%s-driver", id));
    put_machine(&draft, lead);
    put_set_up(&draft);
    put(&draft, "evidence", "local");
    put(&draft, "shown", "ran");
    put(&draft, "source", "the test kernel of oclctl " OCLCTL_VERSION);
    put(&draft, "date", time_text("%F"));
    if (!lead->stack)
        list_add(&draft.lines,
                 text_format("\n[stack %s-driver]\nname = %s\nlibraries = %s\nsource = oclctl profile save\n",
                             id, lead->file, path_name(lead->library)));
    return text_join(draft.lines, "");
}

/* A path may be too long for a line, or hold something that the format gives a meaning to. */
static bool check_reads_back(const char *text, const struct test *test, const char *id, struct error *error)
{
    const struct catalog *catalog =
        catalog_load(LIST_OF(profile_file_list, MAKE(profile_file, id, text, strlen(text), false)));
    const struct profile_problem *problem = list_first(catalog->problems);
    if (problem)
        return fail(error, ERROR_USAGE, "a profile cannot hold this set-up: %s", problem->cause);
    struct text_list saved = record_values(catalog_find(catalog, RECORD_PROFILE, id), "icd");
    FOR_EACH (alone, working_icds(test))
        if (strchr(alone->icd->file, ' ') ||
            !list_has_text(saved, text_format("%s %s", alone->icd->file, alone->icd->library)))
            return fail(error, ERROR_USAGE, "a profile cannot hold the name or the library of %s",
                        alone->icd->file);
    return true;
}

static const struct test *passing_test(struct session *session)
{
    const struct machine *machine =
        machine_read(session->catalog, NULL, &session->view, (struct text_list){0}, &session->error);
    if (!machine)
        return NULL;
    progress_activity(&session->progress, "Running the test kernel");
    const struct test *test = test_machine(&session->prober, machine);
    if (prober_ok(&session->prober, &session->error) && (!test_passes(test) || !working_icds(test).count))
        fail(&session->error, ERROR_CHECK,
             "the test kernel does not pass in a fresh login, so there is nothing good to save. See 'oclctl "
             "doctor'");
    return session->error.kind ? NULL : test;
}

json_t *op_profile_save(struct session *session, struct text_list arguments)
{
    const struct tree host = {0};
    const char *id = text_lower(list_first(arguments)),
               *directory = geteuid() == 0 ? SYSTEM_PROFILES : user_profile_directory();
    const char *path = text_format("%s/%s.ini", directory, id);
    if (!profile_id_valid(id))
        fail(&session->error, ERROR_USAGE, "'%s' is not a profile id: use letters, digits, '.', '-' and '_'",
             id);
    else if ((catalog_find(session->catalog, RECORD_PROFILE, id) || tree_exists(&host, path)) &&
             !session->options.force)
        fail(&session->error, ERROR_USAGE, "there is a profile called %s already; --force replaces it", id);
    const struct test *test =
        !session->error.kind && session_may_probe(session, "saving a profile") ? passing_test(session) : NULL;
    const char *text = test ? draft_profile(test, id) : NULL;
    if (!text || !check_reads_back(text, test, id, &session->error))
        return NULL;
    if (!session->options.dry_run && !(store_directories(&host, directory, &session->error) &&
                                       store_text(path, text, 0644, &session->error)))
        return NULL;
    return saved_doc_write(MAKE(saved_doc, .id = id, .file = path, .changed = !session->options.dry_run,
                                .view = view_describe(&session->view), .text = text));
}
