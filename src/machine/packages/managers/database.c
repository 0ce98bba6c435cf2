/* The state of the package database: what is installed, and who is changing it. */
#include "machine/packages/managers/run.h"

#include "util/process.h"

#include <fcntl.h>
#include <unistd.h>

bool manager_installed(const struct package_manager *manager, struct installed_packages *installed,
                       struct error *error)
{
    struct text_list none = {0}, absent = TEXTS("not-installed", "config-files"),
                     unfinished = TEXTS("half-installed", "unpacked", "half-configured");
    struct detached job = job_of_tool(manager, manager->list_installed, none);
    job.may_stop = false; /* what an install has added must be learnt also after Ctrl-C */
    struct ending ending;
    *installed = (struct installed_packages){0};
    if (!job_run(manager, job, none, &ending, error))
        return false;
    FOR_EACH (line, text_split(ending.out, "\n")) {
        const char *name = text_before(line, "\t"), *state = text_after(line, "\t");
        if (!list_has_text(absent, state))
            list_add_maybe(&installed->names, name);
        if (list_has_text(unfinished, state))
            list_add_maybe(&installed->unfinished, name);
    }
    return true;
}

/* NULL if nobody holds it, or if we may not look. */
static const char *holder_of(const char *path)
{
    struct flock held = {.l_type = F_WRLCK};
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    bool is_held = fcntl(fd, F_GETLK, &held) == 0 && held.l_type != F_UNLCK;
    close(fd);
    if (!is_held)
        return NULL;
    const char *name = process_status(held.l_pid, "Name");
    return *name ? text_format("%s, process %d, holds %s", name, held.l_pid, path) : path;
}

bool manager_is_free(const struct package_manager *manager, struct error *error)
{
    struct text_list none = {0};
    FOR_EACH (path, text_split(manager->locks, " ")) {
        const char *holder = holder_of(path);
        if (holder)
            return trouble_report(manager, TROUBLE_LOCKED, holder, none, error);
    }
    return !manager->lock_sign || access(manager->lock_sign, F_OK) != 0 ||
           trouble_report(manager, TROUBLE_LOCK_SIGN, text_format("%s exists", manager->lock_sign), none,
                          error);
}
