#include "ui/change.h"

#include "ops/ops.h"
#include "ui/sudo.h"
#include "util/escape.h"
#include "util/files.h"
#include "util/mem.h"

#include <unistd.h>

static bool needs_sudo(const struct ui *ui)
{
    return geteuid() != 0 && !ui->options->root && !ui->options->dry_run;
}

static struct text_list command_words(const struct ui *ui, const struct options *options, const char *command,
                                      struct text_list arguments)
{
    struct text_list words = TEXTS(ui->program);
    list_extend(&words, text_split(command, " "));
    list_add_if(&words, options->program, text_format("--for=%s", options->program));
    list_add_if(&words, options->service, text_format("--service=%s", options->service));
    list_add_if(&words, options->force, "--force");
    list_add_if(&words, options->allow_unsafe, "--allow-unsafe-path");
    list_add_if(&words, options->timeout > 0, text_format("--timeout=%g", options->timeout));
    list_add_if(&words, text_starts(list_first(arguments), "-"), "--");
    FOR_EACH (argument, arguments)
        list_add(&words, text_copy(argument));
    return words;
}

static void begin(struct ui *ui, const struct options *options, operation *operate, const char *command,
                  struct text_list arguments)
{
    struct pending_change *change = &ui->change;
    struct pool *outer = pool_use(ui->lasting);
    change->words = command_words(ui, options, command, arguments);
    pool_use(outer);
    change->phase = PHASE_PLANNING;
    change->takes_staged = operate == op_apply;
    change->keeps_speeds = operate == op_use;
    change->refusal = NULL;
    change->handed_over = NULL;
    change->answered = NULL;
    struct session session = {*options, list_copy(change->words), .always_asks = true};
    session.options.dry_run |= needs_sudo(ui);
    ui_stop_probing(ui);
    worker_start(&change->worker, session, operate, arguments);
    ui_open_page(ui, PAGE_CHANGE);
    if (change->worker.answer) /* it could not be started */
        change->phase = PHASE_DONE;
}

void change_begin(struct ui *ui, operation *operate, const char *command, struct text_list arguments)
{
    begin(ui, ui->options, operate, command, arguments);
}

void change_begin_for(struct ui *ui, const char *option, const char *value)
{
    struct options options = *ui->options;
    *(text_equal(option, "--service") ? &options.service : &options.program) = value;
    begin(ui, &options, op_fix, "fix", (struct text_list){0});
}

static bool is_outdated(const struct advice_doc *advice, const struct change_doc *change)
{
    struct text_list words = text_split(text_format("%s %s", advice->text, advice->command), " '");
    FOR_EACH (step, LIST_IF(change->changed, change->steps))
        FOR_EACH (word, words)
            if (text_equal(step->subject, word) || text_equal(step->subject, path_name(word)))
                return true;
    return false;
}

/* Copies the change's advice into the lasting pool, since the next change replaces its document. */
static void keep_advice(struct ui *ui, const struct change_doc *change)
{
    struct pool *outer = pool_use(ui->lasting);
    FOR_EACH (earlier, ui->advice)
        if (is_outdated(earlier, change))
            ui->advice = list_without(ui->advice, earlier);
    FOR_EACH (step, LIST_IF(change->left->absent, change->advice)) /* fix's is the doctor's */
        list_add(&ui->advice,
                 MAKE(advice_doc, .text = text_copy(step->text), .command = text_copy(step->command)));
    pool_use(outer);
}

static void conclude(struct ui *ui, bool changed, bool succeeded)
{
    struct step_doc_list steps = change_doc_read(ui->change.worker.document)->steps;
    ui->changed_variables |= changed && (step_of_kind(steps, STEP_SET) || step_of_kind(steps, STEP_UNSET));
    ui->change.phase = PHASE_DONE;
    if (succeeded && ui->change.takes_staged)
        ui->staged = (struct text_list){0};
    if (changed && !ui->change.keeps_speeds)
        ui_drop_speeds(ui);
    else if (changed && ui_speeds(ui)->results.count)
        ui->speeds_age = SPEEDS_BEFORE_USE;
    if (changed || ui_diagnosis(ui)->found->absent)
        ui_reload(ui);
    ui_drop_staged_if_done(ui);
}

/* The ICDs that staged switches were to turn on, if the rehearsal has refused them. */
static struct text_list refused_icds(const struct pending_change *change, const struct change_doc *document)
{
    struct text_list files = {0};
    bool is_refused = change->takes_staged && !change->answered && document->result == CHANGE_REFUSED;
    FOR_EACH (step, LIST_IF(is_refused, document->steps))
        FOR_EACH (tested, LIST_IF(step_kind_named(step->action) == STEP_ENABLE, document->test->icds))
            if (text_equal(tested->file, step->subject) && tested->result->state->outcome != OUTCOME_PASSED)
                list_add_new_text(&files, text_copy(step->subject));
    return files;
}

/* `use` also looks for the paths and variables that they need. Like any change, it asks before it writes. */
static void offer_use(struct ui *ui, struct text_list files, const struct change_doc *refused)
{
    const char *refusal = ui_keep(ui, text_join(refused->objections, "; "));
    change_begin(ui, op_use, "use", files);
    ui->change.refusal = refusal;
}

void change_advance(struct ui *ui)
{
    struct pending_change *change = &ui->change;
    const struct answer_doc *answer = change->worker.answer;
    const struct change_doc *document = change_doc_read(change->worker.document);
    bool rehearsed = document->result == CHANGE_DRY_RUN;
    bool is_open = change->phase == PHASE_PLANNING || change->phase == PHASE_APPLYING;
    if (is_open && (answer ? rehearsed && needs_sudo(ui) : change->worker.question != change->answered)) {
        change->phase = PHASE_ASKING;
    } else if (is_open && refused_icds(change, document).count) {
        offer_use(ui, refused_icds(change, document), document);
    } else if (answer && change->phase != PHASE_DONE) {
        keep_advice(ui, document);
        conclude(ui, document->changed, answer->error->absent && !rehearsed);
    }
}

static long long newest_entry(struct ui *ui)
{
    const struct entry_doc *entry = list_first(ui_history(ui)->entries);
    return entry ? entry->id : 0;
}

/* sudo exits 1 when it refuses, and so does a `fix` that has kept a part. Only the journal tells them apart.
 */
static void hand_over(struct ui *ui)
{
    int status;
    ui_reload(ui);
    long long before = newest_entry(ui);
    if (!sudo_run(ui->change.words, &status)) {
        ui->change.handed_over = ui_keep(ui, escape_command(ui->change.words));
        conclude(ui, false, false);
        return;
    }
    ui_reload(ui);
    bool changed = newest_entry(ui) != before;
    conclude(ui, changed, status == EXIT_DONE);
    ui_open_page(ui, PAGE_NONE);
    if (status == EXIT_DONE)
        ui_say(ui, "%s", changed ? "Done, under sudo." : "Nothing was written.");
    else if (status == EXIT_ROLLBACK_FAILED)
        ui_say(ui, "THE ROLLBACK FAILED under sudo. The change may be half made.");
    else
        ui_say(ui, "sudo ended with status %d. %s", status,
               changed ? "History shows what was kept." : "No change was kept.");
}

void change_accept(struct ui *ui)
{
    if (needs_sudo(ui)) {
        hand_over(ui);
        return;
    }
    worker_answer(&ui->change.worker, true);
    ui->change.answered = ui->change.worker.question;
    ui->change.phase = PHASE_APPLYING;
}

void change_back_out(struct ui *ui)
{
    enum phase phase = ui->change.phase;
    /* After a yes something may have been done, which the worker's answer tells. */
    if (phase != PHASE_DONE && ui->change.answered) {
        ui->change.answered = ui->change.worker.question;
        ui->change.phase = PHASE_APPLYING;
        worker_cancel(&ui->change.worker);
        return;
    }
    ui_open_page(ui, PAGE_NONE);
    if (phase == PHASE_DONE)
        return;
    worker_cancel(&ui->change.worker);
    conclude(ui, false, false);
    ui_say(ui, "Nothing was written.");
}
