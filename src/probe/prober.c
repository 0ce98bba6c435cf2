#include "probe/prober.h"

#include "probe/keeper.h"
#include "util/mem.h"
#include "util/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum { MESSAGES, OUTPUT, PIPES };
enum { LINE_MAX_BYTES = 65536, OUTPUT_KEPT = 2000, MESSAGES_MAX = 20000 };

struct child {
    struct job *job; /* NULL while the slot is free */
    double started;
    size_t line_size, output_size, messages;
    pid_t keeper;
    int pipes[PIPES];
    char line[LINE_MAX_BYTES], output[OUTPUT_KEPT + 1];
};

static void report(const struct prober *prober, const struct job *job, const char *event, json_t *data)
{
    /* An experiment's results are not this machine's. */
    if (job->machine->real || !job->file)
        return;
    doc_set_text(data, "file", job->file);
    progress_emit(prober->progress, event, data);
}

static void prober_announce(const struct prober *prober, const struct job *job)
{
    report(prober, job, "result", result_to_json(job->result));
}

static void start(struct prober *prober, struct child *child, struct job *job)
{
    int messages[2], output[2];
    job->result = NEW(struct probe_result);
    job->result->state = (struct failure){.outcome = OUTCOME_NO_DEVICES, .step = "load"};
    struct list environment =
        prober->error.kind ? (struct list){0} : stage_build(&job->stage, &prober->scratch, &prober->error);
    if (prober->error.kind)
        return;
    if (pipe2(messages, O_CLOEXEC) < 0 || pipe2(output, O_CLOEXEC) < 0 ||
        (child->keeper = keeper_start(&prober->view, job->argv, environment, messages[1], output[1])) < 0) {
        fail_system(&prober->error, "start", "a probe");
        return;
    }
    close(messages[1]);
    close(output[1]);
    *job->result = (struct probe_result){0};
    child->job = job;
    child->pipes[MESSAGES] = messages[0];
    child->pipes[OUTPUT] = output[0];
    child->started = seconds_now();
    child->line_size = child->output_size = child->messages = 0;
}

static void take_output(struct child *child, const char *data, size_t size)
{
    size_t taken = size < OUTPUT_KEPT ? size : OUTPUT_KEPT, room = OUTPUT_KEPT - taken;
    size_t kept = child->output_size < room ? child->output_size : room;
    memmove(child->output, child->output + child->output_size - kept, kept);
    memcpy(child->output + kept, data + size - taken, taken);
    child->output_size = kept + taken;
}

static void take_messages(const struct prober *prober, struct child *child, const char *data, size_t size)
{
    struct probe_result *result = child->job->result;
    const char *step = result->state.step;
    for (size_t i = 0; i < size; i++) {
        if (data[i] != '\n' && child->line_size < LINE_MAX_BYTES)
            child->line[child->line_size++] = data[i];
        if (data[i] == '\n' && child->messages++ < MESSAGES_MAX)
            result_take_message(result, child->line, child->line_size);
        if (data[i] == '\n')
            child->line_size = 0;
    }
    if (result->state.step != step)
        report(prober, child->job, "testing", json_pack("{s:s?}", "step", result->state.step));
}

/* False at the end of the pipe. */
static bool drain(const struct prober *prober, struct child *child, int which)
{
    char data[LINE_MAX_BYTES];
    ssize_t size = TEMP_FAILURE_RETRY(read(child->pipes[which], data, sizeof(data)));
    if (size > 0 && which == OUTPUT)
        take_output(child, data, (size_t)size);
    else if (size > 0)
        take_messages(prober, child, data, (size_t)size);
    return size > 0;
}

static void finish(struct prober *prober, struct child *child, bool cut_off)
{
    struct probe_result *result = child->job->result;
    result->seconds = seconds_now() - child->started;
    if (cut_off)
        kill(child->keeper, SIGTERM);
    int code = process_exit_code(process_wait(child->keeper));
    for (int which = 0; which < PIPES; which++)
        if (child->pipes[which] >= 0)
            close(child->pipes[which]);
    result->output = text_trim(mem_copy(child->output, child->output_size));
    if (!result->state.step && !cut_off && !prober->error.kind)
        fail(&prober->error, ERROR_SYSTEM, "the probe process did not start (status %d): %s", code,
             result->output);
    result_conclude(result, code, cut_off);
    result_tie_devices(result, child->job->machine->gpus, child->job->machine->catalog);
    child->job = NULL;
}

static void wait_for_news(struct prober *prober, struct child *children, size_t count, struct pollfd *fds)
{
    double wait = prober->timeout;
    for (size_t i = 0; i < count * PIPES; i++) {
        const struct child *child = &children[i / PIPES];
        double left = child->started + prober->timeout - seconds_now();
        fds[i] = (struct pollfd){.fd = child->job ? child->pipes[i % PIPES] : -1, .events = POLLIN};
        wait = child->job && left < wait ? left : wait;
    }
    interruptible_poll(fds, count * PIPES, wait);
    if (interrupted() && !prober->error.kind)
        fail(&prober->error, ERROR_INTERRUPTED, "interrupted (%s)", strsignal(interrupted()));
}

/* The keeper holds both pipes, so they end only when it does. */
static void tend(struct prober *prober, struct child *child, const struct pollfd *fds)
{
    for (int which = 0; which < PIPES; which++) {
        if (fds[which].revents && !drain(prober, child, which)) {
            close(child->pipes[which]);
            child->pipes[which] = -1;
        }
    }
    bool ended = child->pipes[MESSAGES] < 0 && child->pipes[OUTPUT] < 0;
    const struct job *job = child->job;
    if (!ended && !prober->error.kind && seconds_now() < child->started + prober->timeout)
        return;
    finish(prober, child, !ended);
    if (!prober->error.kind)
        prober_announce(prober, job);
}

static void run_all(struct prober *prober, struct list jobs, size_t at_once)
{
    static struct child children[CHILDREN_MAX];
    struct pollfd fds[CHILDREN_MAX * PIPES];
    for (size_t next = 0;;) {
        bool busy = false;
        for (size_t i = 0; i < at_once; i++) {
            while (!children[i].job && next < jobs.count)
                start(prober, &children[i], jobs.items[next++]);
            busy |= children[i].job != NULL;
        }
        if (!busy)
            return;
        wait_for_news(prober, children, at_once, fds);
        for (size_t i = 0; i < at_once; i++)
            if (children[i].job)
                tend(prober, &children[i], &fds[i * PIPES]);
    }
}

/* A GPU in exclusive mode, or short of memory, fails for whichever probe comes second. */
static bool may_have_been_crowded_out(const struct job *job)
{
    FOR_EACH (const struct device, device, job->result->devices)
        if (device->state.outcome == OUTCOME_FAILED && !text_equal(device->state.step, "build") &&
            job->result->state.outcome != OUTCOME_TIMED_OUT)
            return true;
    return false;
}

static struct probe_result *known_result(const struct prober *prober, const char *key)
{
    FOR_EACH (const struct job, job, prober->known)
        if (text_equal(job->key, key))
            return job->result;
    return NULL;
}

void prober_run(struct prober *prober, struct list jobs)
{
    struct list fresh = {0}, crowded = {0};
    FOR_EACH (struct job, job, jobs) {
        job->result = job->result ? job->result : known_result(prober, job->key);
        if (job->result)
            prober_announce(prober, job);
        else
            list_add(&fresh, job);
    }
    run_all(prober, fresh, CHILDREN_MAX);
    FOR_EACH (struct job, job, fresh)
        if (fresh.count > 1 && may_have_been_crowded_out(job))
            list_add(&crowded, job);
    run_all(prober, crowded, 1);
    list_extend(&prober->known, fresh);
}

void prober_forget(struct prober *prober, bool everything)
{
    struct list still_true = {0};
    FOR_EACH (const struct job, job, prober->known)
        if (!everything && job->file && !job->machine->real)
            list_add(&still_true, job);
    prober->known = still_true;
}

bool prober_ok(const struct prober *prober, struct error *error)
{
    if (prober->error.kind)
        *error = prober->error;
    return !prober->error.kind;
}
