#include "cli/cli.h"

#include "cli/arguments.h"
#include "cli/complete.h"
#include "cli/help.h"
#include "util/process.h"

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static bool plan_shown;

static bool ask(json_t *plan)
{
    char answer[80];
    show_plan(plan);
    plan_shown = true;
    FOR_EACH (warning, doc_texts(plan, "warnings"))
        out_complain("%s", warning);
    out_line(0, "%s", doc_text(plan, "rehearsal"));
    fflush(stdout);
    fputs("Go ahead? [y/N] ", stderr);
    return fgets(answer, sizeof(answer), stdin) &&
           list_has_text(TEXTS("y", "yes"), text_lower(text_trim(answer)));
}

static void show_progress(json_t *event, void *context)
{
    const json_t *data = doc_get(event, "data");
    const char **stage = context;
    if (doc_is(event, "event", "stage"))
        *stage = doc_text(event, "data");
    if (doc_is(event, "event", "waiting"))
        out_complain("%s.", doc_text(event, "data"));
    else if (doc_is(event, "event", "launch"))
        out_progress(NULL);
    else if (doc_is(event, "event", "testing"))
        out_progress(text_format("%s: %s, %s", *stage, doc_text(data, "file"), doc_text(data, "step")));
    else if (doc_is(event, "event", "stage"))
        out_progress(text_format("%s...", *stage));
}

static void present(json_t *document, presenter *show, bool as_json)
{
    const json_t *error = doc_get(document, "error");
    /* After `run`, stdout is the program's alone. */
    if (as_json && (show || error)) {
        out_json(document);
        return;
    }
    if (plan_shown)
        doc_set_flag(document, "plan_shown", true);
    show_origin(document);
    if (show && (!error || doc_has(document, "result")))
        show(document);
    FOR_EACH (warning, doc_texts(document, "warnings"))
        out_complain("%s", warning);
    if (error)
        out_complain("%s", doc_text(error, "message"));
    out_progress(NULL);
}

static int refuse(const struct error *error, bool as_json)
{
    if (as_json)
        out_json(json_pack("{s:i, s:O}", "schema", JSON_SCHEMA, "error", doc_from_error(error)));
    else
        out_complain("%s", error->message);
    return (int)error_status(error);
}

/* A shell stops a loop only if the program itself died of the signal. */
static int end_like_program(int status)
{
    if (WIFSIGNALED(status)) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        interrupt_reset();
        raise(WTERMSIG(status));
    }
    return process_exit_code(status);
}

static bool flush_output(void)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return true;
    out_complain("cannot write the output");
    return false;
}

static int run_command(const struct invocation *invocation, struct text_list words)
{
    struct error error = {0};
    struct text_list arguments = invocation->words;
    const struct command *command = command_take(&arguments, &error);
    for (size_t i = 0; command && command->operate != op_run && i < arguments.count; i++)
        if (text_equal(arguments.items[i], "--"))
            arguments = list_without(arguments, arguments.items[i]);
    if (!command || !arguments_check(command, invocation, arguments, &error))
        return refuse(&error, invocation->json);
    const char *stage = "Testing";
    bool can_ask = !invocation->json && isatty(STDIN_FILENO) && isatty(STDERR_FILENO);
    struct session session = {
        invocation->options, words, {show_progress, &stage}, .ask = can_ask ? ask : NULL};
    json_t *document = session_run(&session, command->operate, arguments);
    present(document, invocation->markdown ? show_markdown : command->show, invocation->json);
    /* A change that was made stays made, whether or not anyone hears of it. */
    if (!flush_output() && !doc_flag(document, "changed") && !session_status(&session))
        return EXIT_CANNOT_ACT;
    return session.program_status ? end_like_program(session.program_status) : (int)session_status(&session);
}

int cli_main(int argc, char **argv, screen_opener *open_screen)
{
    struct error error = {0};
    struct text_list words = list_from_vector(argv);
    if (argc > 1 && text_equal(argv[1], COMPLETE_REQUEST)) {
        complete_show(list_tail(words, 2));
        return flush_output() ? EXIT_DONE : EXIT_CANNOT_ACT;
    }
    struct invocation invocation = arguments_parse(argc, argv, &error);
    if (error.kind)
        return refuse(&error, invocation.json);
    bool is_help = text_equal(list_first(invocation.words), "help");
    if (invocation.version || invocation.help || is_help) {
        if (invocation.version)
            out_line(0, "oclctl %s", OCLCTL_VERSION);
        else if (!help_show(list_tail(invocation.words, is_help), &error))
            return refuse(&error, invocation.json);
        return flush_output() ? EXIT_DONE : EXIT_CANNOT_ACT;
    }
    interrupt_catch();
    int status;
    if (!invocation.words.count && !invocation.json && isatty(STDIN_FILENO) && isatty(STDOUT_FILENO)) {
        if (open_screen(&invocation.options, argv[0], &status, &error))
            return status;
    }
    status = run_command(&invocation, words);
    /* Last, or a long status would push it off the terminal. */
    if (error.kind)
        out_complain("%s", error.message);
    return status;
}
