#include "ops/session.h"

#include "machine/environment.h"
#include "machine/installed.h"
#include "machine/read.h"
#include "util/escape.h"
#include "util/files.h"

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
    machine_read_gpus(machine);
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
