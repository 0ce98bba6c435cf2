#include "change/lock.h"

#include "change/journal.h"
#include "change/store.h"
#include "util/process.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define LOCK_FILE JOURNAL_DIRECTORY "/lock"
enum { WAIT_SECONDS_MAX = 120 };

/* An fcntl lock is not inherited, so a probe that cannot be killed does not keep it. */
static bool wait_for_lock(int fd, const struct progress *progress, struct error *error)
{
    double deadline = seconds_now() + WAIT_SECONDS_MAX;
    for (bool told = false; fcntl(fd, F_SETLK, &(struct flock){.l_type = F_WRLCK}) < 0; told = true) {
        if (errno != EAGAIN && errno != EACCES)
            return fail_system(error, "lock", LOCK_FILE);
        if (interrupted() || seconds_now() > deadline)
            return fail(error, ERROR_LOCKED, "another oclctl is still making a change (it holds %s)",
                        LOCK_FILE);
        if (!told)
            progress_stage(progress, "Waiting for another oclctl");
        interruptible_poll(NULL, 0, 0.02);
    }
    return true;
}

int lock_take(const struct tree *tree, const struct progress *progress, struct error *error)
{
    if (!tree->root && geteuid() != 0) {
        fail(error, ERROR_PERMISSION, "only root can make this change");
        return -1;
    }
    if (!store_directories(tree, JOURNAL_DIRECTORY, error))
        return -1;
    /* Anyone who could read it could hold a read lock, and so block root. */
    int fd =
        open(tree_host_entry(tree, LOCK_FILE), O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
    if (fd < 0)
        fail_system(error, "open", tree_host_entry(tree, LOCK_FILE));
    if (fd < 0 || wait_for_lock(fd, progress, error))
        return fd;
    close(fd);
    return -1;
}
