/* `run`: one program with its own ICDs. */
#include "ops/choice.h"
#include "ops/ops.h"
#include "util/files.h"
#include "util/mem.h"
#include "util/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_NOT_EXECUTABLE = 126, EXIT_NOT_FOUND = 127 };

static _Noreturn void become(const struct view *view, struct text_list argv, struct text_list environment,
                             int report)
{
    bool nohup = signal(SIGHUP, SIG_DFL) == SIG_IGN;
    interrupt_reset();
    if (nohup)
        signal(SIGHUP, SIG_IGN);
    if (view_assume(view)) {
        environ = list_to_vector(environment);
        execvp(argv.items[0], list_to_vector(argv));
    }
    int cause = errno;
    write_all(report, (const char *)&cause, sizeof(cause));
    _exit(cause == ENOENT ? EXIT_NOT_FOUND : EXIT_NOT_EXECUTABLE);
}

/* The terminal sends its signals to the program itself. Only those from other processes are passed on. */
static int wait_and_forward(pid_t pid, const sigset_t *signals)
{
    int status = 0;
    for (siginfo_t info; waitpid(pid, &status, WNOHANG) == 0;)
        if (sigwaitinfo(signals, &info) > 0 && info.si_signo != SIGCHLD &&
            (info.si_code != SI_KERNEL || info.si_signo == SIGHUP))
            kill(pid, info.si_signo);
    return status;
}

static void launch(struct session *session, struct text_list argv, struct text_list environment)
{
    static const int forwarded[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};
    sigset_t signals, usual;
    int report[2], cause;
    sigemptyset(&signals);
    FOR_EACH_ROW (number, forwarded)
        sigaddset(&signals, *number);
    sigprocmask(SIG_BLOCK, &signals, &usual);
    pid_t pid = pipe2(report, O_CLOEXEC) == 0 ? fork() : -1;
    if (pid == 0)
        become(&session->view, argv, environment, report[1]);
    if (pid < 0) {
        fail_system(&session->error, "start", list_first(argv));
    } else {
        close(report[1]);
        if (read(report[0], &cause, sizeof(cause)) == sizeof(cause))
            list_add(&session->warnings,
                     text_format("Cannot run %s: %s.", list_first(argv), strerror(cause)));
        close(report[0]);
        session->program_status = wait_and_forward(pid, &signals);
    }
    sigprocmask(SIG_SETMASK, &usual, NULL);
}

static bool check_loadable(struct session *session, const struct machine *machine, struct icd_list icds)
{
    if (machine->loader.path && !machine->loader.steerable)
        return fail(&session->error, ERROR_CHECK,
                    "%s cannot be given a vendors directory. See 'oclctl doctor'", machine->loader.path);
    const char *unsafe = probe_withholds_loader(&session->prober, machine, &machine->loader, true);
    if (unsafe)
        return fail(&session->error, ERROR_UNSAFE, "the loader was %s", unsafe);
    FOR_EACH (icd, icds) {
        const char *reason = probe_withholds(&session->prober, machine, icd->resolved);
        if (reason)
            return fail(&session->error, ERROR_UNSAFE, "%s was %s", icd->file, reason);
        if (!icd->resolved)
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
        list_add(&icds, icd_by_file(choice.machine->icds, file));
    if (!check_loadable(session, choice.machine, icds))
        return NULL;
    struct request request = request_for(choice.machine, choice.machine->loader, DRIVERS_LISTED, icds);
    struct text_list environment = request_prepare(&request, &session->prober.scratch, &session->error);
    progress_emit(&session->progress, (struct event_doc){.event = "launch"});
    if (!session->error.kind && !session->options.dry_run)
        launch(session, argv, environment);
    return run_doc_write(MAKE(run_doc, .names = choice.names, .icds = choice.files));
}

json_t *op_run(struct session *session, struct text_list arguments)
{
    struct text_list names = {0};
    while (names.count < arguments.count && !text_equal(arguments.items[names.count], "--"))
        list_add(&names, arguments.items[names.count]);
    struct text_list argv = list_tail(arguments, names.count + 1);
    if (!names.count || !argv.count)
        fail(&session->error, ERROR_USAGE,
             "name the ICDs, then --, then the program: oclctl run pocl -- clinfo");
    return !session->error.kind && session_may_probe(session, "'run'") ? run_with(session, names, argv)
                                                                       : NULL;
}
