/* `run`: one program with its own ICDs. */
#include "ops/choice.h"
#include "ops/launch.h"
#include "ops/ops.h"

#include <string.h>

static bool check_loadable(struct session *session, const struct machine *machine, struct icd_list icds)
{
    if (machine->loader.path && !machine->loader.steerable)
        return fail(&session->error, ERROR_CHECK,
                    "%s cannot be given a vendors directory. See 'oclctl doctor'", machine->loader.path);
    const char *unsafe = probe_withholds_loader(&session->prober, machine, &machine->loader, true);
    if (unsafe)
        return fail(&session->error, ERROR_UNSAFE, "the loader was %s", unsafe);
    FOR_EACH (icd, icds) {
        const char *reason = probe_withholds(&session->prober, machine, icd->found);
        if (reason)
            return fail(&session->error, ERROR_UNSAFE, "%s was %s", icd->file, reason);
        if (!icd->found)
            return fail(&session->error, ERROR_CHECK, "%s %s. See 'oclctl doctor'", icd->file,
                        text_or(icd->flaw, "names a library that is not found"));
    }
    return prober_ok(&session->prober, &session->error);
}

static json_t *run_with(struct session *session, struct text_list names, struct text_list argv)
{
    struct choice choice = {.machine = session_machine(session)};
    struct icd_list icds = {0};
    if (!choice.machine || !choice_add_names(&choice, session, names))
        return NULL;
    FOR_EACH (file, choice.files)
        list_add_maybe(&icds, icd_by_file(choice.machine->icds, file));
    if (!check_loadable(session, choice.machine, icds))
        return NULL;
    struct request request = request_for(choice.machine, choice.machine->loader, DRIVERS_LISTED, icds);
    struct text_list environment = request_prepare(&request, &session->prober.scratch, &session->error);
    progress_emit(&session->progress, (struct event_doc){.event = EVENT_LAUNCH});
    struct ending ending = {0};
    if (!session->error.kind && !session->options.dry_run)
        ending = launch(session, argv, environment, false);
    if (ending.cause)
        list_add(&session->warnings,
                 text_format("Cannot run %s: %s.", list_first(argv), strerror(ending.cause)));
    session->program_status = ending.status;
    return run_doc_write(MAKE(run_doc, .names = choice.names, .icds = choice.files));
}

/* Without the "--" only the first word is sure to be meant as an ICD, and a slip in it is told as well. */
static void fail_usage(struct session *session, const char *first)
{
    struct choice choice = {.machine = first ? session_machine(session) : NULL};
    bool is_slip = choice.machine && !choice_register(&choice, session, TEXTS(first));
    fail(&session->error, ERROR_USAGE, "%s the ICDs, then --, then the program: oclctl run pocl -- clinfo",
         is_slip ? text_format("%s Name", text_sentence(session->error.message)) : "name");
}

json_t *op_run(struct session *session, struct text_list arguments)
{
    struct text_list names = {0};
    while (names.count < arguments.count && !text_equal(arguments.items[names.count], "--"))
        list_add(&names, arguments.items[names.count]);
    struct text_list argv = list_tail(arguments, names.count + 1);
    if (!names.count || !argv.count)
        fail_usage(session, list_first(names));
    return !session->error.kind && session_may_probe(session, "'run'") ? run_with(session, names, argv)
                                                                       : NULL;
}
