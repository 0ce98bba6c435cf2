/* screen_timer MODE FILE TEXT COMMAND...: runs the app on an 80x24 terminal until it has sent TEXT, and
 * appends samples to FILE. frame  the milliseconds that this took keys   once it is quiet, the milliseconds
 * from each of many keys to the first byte of its answer rest   once it is quiet, the milliseconds of CPU
 * time and the bytes of five idle seconds */
#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { KEYS = 40, QUIET_MS = 1500, ANSWER_END_MS = 20, REST_MS = 5000, GIVE_UP_MS = 60000 };

static double milliseconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static bool has_output(int terminal, int wait_ms)
{
    return poll(&(struct pollfd){terminal, POLLIN, 0}, 1, wait_ms) > 0;
}

static long read_until_quiet(int terminal, int quiet_ms)
{
    char data[4096];
    long total = 0;
    for (ssize_t size; has_output(terminal, quiet_ms) && (size = read(terminal, data, sizeof(data))) > 0;)
        total += size;
    return total;
}

static bool read_until(int terminal, const char *text)
{
    static char seen[1 << 20];
    size_t total = 0;
    while (!memmem(seen, total, text, strlen(text))) {
        ssize_t size =
            has_output(terminal, GIVE_UP_MS) ? read(terminal, seen + total, sizeof(seen) - total) : 0;
        if (size <= 0)
            return false;
        total += (size_t)size;
    }
    return true;
}

static bool time_keys(int terminal, FILE *samples)
{
    read_until_quiet(terminal, QUIET_MS);
    for (int i = 0; i < KEYS; i++) {
        double start = milliseconds(CLOCK_MONOTONIC);
        if (write(terminal, i % 2 ? "1" : "2", 1) != 1 || !has_output(terminal, GIVE_UP_MS))
            return false;
        fprintf(samples, "%.3f\n", milliseconds(CLOCK_MONOTONIC) - start);
        read_until_quiet(terminal, ANSWER_END_MS);
    }
    return true;
}

static bool watch_rest(int terminal, pid_t app, FILE *samples)
{
    clockid_t cpu;
    if (clock_getcpuclockid(app, &cpu))
        return false;
    read_until_quiet(terminal, QUIET_MS);
    double start = milliseconds(cpu);
    usleep(REST_MS * 1000);
    fprintf(samples, "%.3f %ld\n", milliseconds(cpu) - start, read_until_quiet(terminal, 0));
    return true;
}

int main(int argc, char **argv)
{
    FILE *samples = argc > 4 ? fopen(argv[2], "ae") : NULL;
    int terminal;
    double start = milliseconds(CLOCK_MONOTONIC);
    pid_t app = samples ? forkpty(&terminal, NULL, NULL, &(struct winsize){.ws_row = 24, .ws_col = 80}) : -1;
    if (app == 0)
        execvp(argv[4], argv + 4);
    if (app <= 0)
        return 127;
    bool measured = read_until(terminal, argv[3]);
    if (measured && strcmp(argv[1], "frame") == 0)
        fprintf(samples, "%.3f\n", milliseconds(CLOCK_MONOTONIC) - start);
    else if (measured)
        measured =
            strcmp(argv[1], "keys") == 0 ? time_keys(terminal, samples) : watch_rest(terminal, app, samples);
    kill(app, SIGTERM);
    read_until_quiet(terminal, GIVE_UP_MS);
    waitpid(app, NULL, 0);
    fclose(samples);
    return !measured;
}
