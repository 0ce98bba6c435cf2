/* timer FILE COMMAND...: runs the command once, appends "milliseconds peak-kilobytes" to FILE, and exits as
 * it did. One run at a time lets the caller interleave commands, so that other load weighs on all of them
 * alike. */
#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

int main(int argc, char **argv)
{
    FILE *samples = argc > 2 ? fopen(argv[1], "ae") : NULL;
    struct rusage usage;
    pid_t pid;
    int status;
    double start = milliseconds();
    if (!samples || posix_spawnp(&pid, argv[2], NULL, NULL, argv + 2, environ) ||
        wait4(pid, &status, 0, &usage) < 0)
        return 127;
    fprintf(samples, "%.3f %ld\n", milliseconds() - start, usage.ru_maxrss);
    fclose(samples);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
