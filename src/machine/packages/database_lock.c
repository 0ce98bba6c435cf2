#include "machine/packages/database_lock.h"

#include "machine/packages/failure.h"
#include "util/process.h"

#include <fcntl.h>
#include <unistd.h>

/* Closes `fd`, and says who has locked that file. NULL if nobody has, or if the file could not be opened. */
static const char *close_and_name_holder(int fd, const char *path)
{
    struct flock held = {.l_type = F_WRLCK};
    if (fd < 0)
        return NULL;
    bool is_held = fcntl(fd, F_GETLK, &held) == 0 && held.l_type != F_UNLCK;
    close(fd);
    return is_held ? text_format("%s (process %d) holds %s",
                                 text_or(process_status(held.l_pid, "Name"), "a program"), held.l_pid, path)
                   : NULL;
}

bool database_is_free(const struct package_manager *manager, struct error *error)
{
    const char *lock_file = manager->database->lock_file;
    struct text_list none = {0};
    FOR_EACH (path, text_split(text_join(TEXTS(manager->database->locks, manager->locks), " "), " ")) {
        const char *holder = close_and_name_holder(open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC), path);
        if (holder)
            return failure_report(manager, FAILURE_LOCKED, holder, none, error);
    }
    return !lock_file || access(lock_file, F_OK) != 0 ||
           failure_report(manager, FAILURE_LOCK_FILE, text_format("%s exists", lock_file), none, error);
}

int database_lock_take(const struct tree *tree, const char *path, struct error *error)
{
    int fd = open(tree_host(tree, path), O_RDWR | O_CREAT | O_NONBLOCK | O_CLOEXEC, 0640);
    if (fd >= 0 && fcntl(fd, F_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0)
        return fd;
    fail_system(error, "lock", path);
    const char *holder = close_and_name_holder(fd, path);
    if (holder)
        fail(error, ERROR_LOCKED, "%s; try again when it has finished", holder);
    return -1;
}
