#include "ops/session.h"

#include "change/journal.h"
#include "machine/environment.h"
#include "machine/installed.h"
#include "machine/userprofiles.h"
#include "ops/report/report.h"
#include "ops/report/scrub.h"
#include "probe/processes.h"
#include "profile/load.h"
#include "util/escape.h"
#include "util/files.h"
#include "watch/own_change.h"

#include <unistd.h>

static bool open_session(struct session *session)
{
    const struct options *options = &session->options;
    if (options->root && !tree_is_directory(&(struct tree){0}, options->root))
        return fail(&session->error, ERROR_USAGE, "--root %s is not a directory", options->root);
    if (!view_choose(options->user, &session->view, &session->error))
        return false;
    session->catalog = user_catalog_load(options->root, NULL);
    session->prober = (struct prober){
        processes_run, options->timeout > 0 ? options->timeout : DEFAULT_TIMEOUT_SECONDS,
        options->allow_unsafe, .progress = &session->progress, .checks = options->thorough ? CHECKS_ALL : 0};
    session->doctor.prober = options->root ? NULL : &session->prober;
    return true;
}

static struct text_list standing_warnings(const struct session *session)
{
    struct text_list warnings = {0};
    FOR_EACH (problem, session->catalog->problems)
        list_add(&warnings,
                 text_format("Skipped %s%s: %s", problem->file,
                             problem->line ? text_format(":%d", problem->line) : "", problem->cause));
    if (!session->error.kind && !session->options.from &&
        tree_exists(&(struct tree){.root = session->options.root}, JOURNAL_PENDING))
        list_add(&warnings, "A change is under way, or was interrupted. If it was interrupted, the next "
                            "changing command rolls it back; 'sudo oclctl fix' is one.");
    return warnings;
}

static json_t *answer(struct session *session, operation *operate, struct text_list arguments)
{
    if (!session->options.from)
        return open_session(session) ? operate(session, arguments) : NULL;
    session->catalog = user_catalog_load(NULL, NULL);
    return report_replay(session, operate, arguments);
}

static const struct error_doc *describe_error(const struct error *error)
{
    return error->kind ? MAKE(error_doc, .code = error_code(error), .message = error->message) : NULL;
}

json_t *answer_with_error(const struct error *error)
{
    return answer_doc_write(MAKE(answer_doc, .schema = JSON_SCHEMA, .error = describe_error(error)));
}

json_t *session_run(struct session *session, operation *operate, struct text_list arguments)
{
    json_t *result = answer(session, operate, arguments);
    scratch_remove(&session->prober.scratch);
    struct warnings_doc *started = warnings_doc_read(result);
    list_extend(&started->warnings, session->warnings);
    list_extend(&started->warnings, LIST_IF(session->catalog, standing_warnings(session)));
    json_t *document = answer_doc_write(
        MAKE(answer_doc, .schema = JSON_SCHEMA, .started = MAKE(warnings_doc, .warnings = started->warnings),
             .error = describe_error(&session->error), .report = session->origin));
    json_object_update_missing(document, result);
    if (session->scrubber)
        scrub(session->scrubber, document);
    return document;
}

enum exit_status session_status(const struct session *session)
{
    return session->error.kind     ? error_status(&session->error)
           : session->check_failed ? EXIT_CHECK_FAILED
                                   : EXIT_DONE;
}

static const struct machine *read_machine(struct session *session, bool wants_versions)
{
    const char *root = session->options.root;
    struct machine *machine =
        machine_read_software(session->catalog, root, &session->view,
                              root ? (struct text_list){0} : view_shell(&session->view), &session->error);
    if (!machine)
        return NULL;
    if (wants_versions)
        installed_ask_ahead(machine);
    machine->gpus = gpus_read(&machine->tree, session->catalog);
    struct text_list flaws = environment_flaws(&machine->tree, session->catalog);
    list_extend(&flaws, machine->ldconf.flaws);
    FOR_EACH (flaw, flaws)
        list_add_new_text(&session->warnings, flaw);
    return machine;
}

const struct machine *session_machine(struct session *session)
{
    return read_machine(session, false);
}

const struct machine *session_machine_with_versions(struct session *session)
{
    return read_machine(session, true);
}

bool session_may_probe(struct session *session, const char *what)
{
    return !session->options.root || fail(&session->error, ERROR_USAGE,
                                          "no driver is loaded under --root, so %s is not possible", what);
}

static bool approve(void *context, const struct change_doc *plan, struct error *error)
{
    struct session *session = context;
    if (!session->ask)
        return fail(error, ERROR_USAGE, "there is no terminal to ask on: add --yes to go ahead");
    bool agreed = session->ask(change_doc_write(plan));
    session->doctor.search = (struct search){0}; /* the disk may have changed meanwhile */
    return agreed || fail(error, ERROR_INTERRUPTED, "cancelled");
}

static bool must_ask(const struct session *session)
{
    return !session->options.yes || session->always_asks;
}

bool session_approve(struct session *session, const struct change_doc *plan)
{
    return !must_ask(session) || approve(session, plan, &session->error);
}

static struct change change_of(struct session *session)
{
    const struct options *options = &session->options;
    struct text_list command = TEXTS("oclctl");
    list_extend(&command, list_tail(session->words, 1));
    return (struct change){session->catalog,       options->root,         escape_command(command),
                           session->doctor.prober, &session->progress,    options->dry_run,
                           options->force,         options->allow_unsafe, .approve_context = session};
}

void session_point_at_sudo(struct session *session, struct change_doc *document)
{
    if (session->error.kind != ERROR_PERMISSION || geteuid() == 0)
        return;
    document->sudo = text_format("sudo %s", escape_command(session->words));
    fail(&session->error, ERROR_PERMISSION, "%s. Run: %s", session->error.message, document->sudo);
}

static void read_software(void *context, const struct machine *written)
{
    ((struct session *)context)->software = own_change_read_ahead(written);
}

static struct text_list update_last_good_state(void *context, const struct kept_change *kept)
{
    const struct session *session = context;
    return record_own_change(kept, &session->view, session->software);
}

struct change_doc *session_change(struct session *session, planner *plan, void *context, bool asks)
{
    struct change change = change_of(session);
    change.plan = plan;
    change.plan_context = context;
    change.on_written = read_software;
    change.on_kept = session->options.root ? NULL : update_last_good_state;
    change.approve = (asks ? must_ask(session) : session->always_asks) ? approve : NULL;
    struct change_doc *document = change_make(&change, &session->view, &session->error);
    session_point_at_sudo(session, document);
    return document;
}

long long session_record(struct session *session, struct step_doc_list done)
{
    struct change change = change_of(session);
    struct error error = {0};
    long long entry = change_record(&change, &session->view, done, &error);
    if (!entry)
        list_add(&session->warnings,
                 text_format("The journal could not record the install: %s.", error.message));
    return entry;
}

struct icd_list session_icds(struct session *session, const struct machine *machine,
                             struct text_list arguments, json_t **names)
{
    struct icd_list icds = {0};
    FOR_EACH (name, arguments) {
        struct icd_list named = icds_named(machine->icds, name, &session->error);
        if (!named.count)
            return named;
        FOR_EACH (icd, named)
            list_add_if(&icds, !list_has(icds, icd), icd);
        if (names) {
            *names = *names ? *names : json_object();
            json_object_set(*names, escape_invalid(name), doc_write_texts(icd_files(named)));
        }
    }
    return icds;
}
