#include "watch/stored.h"

#include "change/journal.h"
#include "util/files.h"
#include "util/store.h"
#include "watch/excuses.h"

#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define STATE_FILE "last-good.json"
#define USUAL_STATE_HOME ".local/state"
enum { LOCK_SECONDS_MAX = 30, MILLION = 1000000 };

static long long milliseconds_of(struct timespec time)
{
    return (long long)time.tv_sec * 1000 + time.tv_nsec / MILLION;
}

long long stored_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return milliseconds_of(now);
}

static struct stored nothing_at(const char *path)
{
    return (struct stored){path, .state = state_doc_read(NULL)};
}

static struct stored unusable(const char *path, const char *reason, bool must_stay)
{
    struct stored stored = nothing_at(path);
    stored.problem = text_format("The record %s %s.", path, reason);
    stored.must_stay = must_stay;
    return stored;
}

static struct stored read_file(const char *path, uid_t owner)
{
    struct stat status;
    size_t size;
    if (!path || lstat(path, &status) < 0)
        return nothing_at(path);
    /* A user's link must not lead root to a file that they may not read. */
    if (!S_ISREG(status.st_mode) || status.st_uid != owner)
        return unusable(path, "is not a plain file of its folder's user", false);
    const char *text = file_read(path, FILE_SIZE_MAX, &size);
    if (!text && errno != EFBIG)
        return unusable(path, text_format("cannot be read: %s", strerror(errno)), true);
    json_t *json = text ? json_loadb(text, size, 0, NULL) : NULL;
    struct state_doc *state = state_doc_read(json);
    if (state->format > STATE_FORMAT)
        return unusable(path, text_format("has format %lld, which needs a newer oclctl", state->format),
                        true);
    if (!text_equal(state->kind, STATE_KIND) || state->format < 1 || doc_missing(state_doc_type(), json) ||
        !state_within_limits(state))
        return unusable(path, "is damaged", false);
    return (struct stored){path, state, .time = milliseconds_of(status.st_mtim)};
}

/* The XDG Base Directory Specification has a relative path ignored. */
static const char *file_in(const char *state_home, const char *home)
{
    if (!text_starts(state_home, "/"))
        state_home = text_starts(home, "/") ? path_join(home, USUAL_STATE_HOME) : NULL;
    return state_home ? path_tidy(path_join(state_home, "oclctl/" STATE_FILE)) : NULL;
}

struct stored stored_read_roots(void)
{
    return read_file(JOURNAL_DIRECTORY "/" STATE_FILE, 0);
}

struct stored stored_read_own(void)
{
    if (geteuid() == 0)
        return stored_read_roots();
    const struct passwd *account = getenv("HOME") ? NULL : getpwuid(geteuid());
    return read_file(file_in(getenv("XDG_STATE_HOME"), account ? account->pw_dir : getenv("HOME")),
                     geteuid());
}

/* What root has given up or accepted since holds for every user. */
static struct stored as_root_has_left_it(struct stored users, struct stored roots)
{
    if (!users.state->absent && roots.state->accepted > users.time)
        return nothing_at(users.path);
    users.state = state_copy(users.state);
    FOR_EACH (waiver, roots.state->waivers)
        if (waiver->time > users.time)
            state_waive(users.state, waiver, roots.state);
    return users;
}

/* A device that has worked only for root does not stand for one that worked for the user. */
static bool speaks_for(struct stored roots, struct stored users, uid_t uid)
{
    return state_covers(roots.state, users.state) &&
           !state_devices_missing(state_for_uid(users.state, uid), state_for_uid(roots.state, uid)).count;
}

struct stored stored_read_best(const struct view *view, struct stored own)
{
    if (geteuid() != 0) {
        struct stored roots = stored_read_roots(), users = as_root_has_left_it(own, roots);
        if (users.state->absent)
            return roots.state->absent && own.problem ? own : roots;
        return roots.time > users.time && speaks_for(roots, users, view->uid) ? roots : users;
    }
    /* Another account's text is no ground for the commands that root is shown. */
    if (!view->uid || !text_equal(getenv("SUDO_UID"), text_format("%u", view->uid)))
        return own;
    struct stored users = as_root_has_left_it(read_file(file_in(NULL, view->home), view->uid), own);
    return !users.state->absent && state_covers(users.state, own.state) &&
                   (own.state->absent || !speaks_for(own, users, view->uid))
               ? users
               : own;
}

/* The same specification asks for mode 0700. Nothing is made inside what belongs to another. */
static bool make_private_folder(const char *path, struct error *error)
{
    struct stat status;
    if (stat(path, &status) == 0)
        return status.st_uid == geteuid() ||
               fail(error, ERROR_PERMISSION, "%s belongs to another user", path);
    return make_private_folder(path_parent(path), error) &&
           (mkdir(path, 0700) == 0 || errno == EEXIST || fail_system(error, "make", path));
}

static bool make_folder(const struct stored *stored, struct error *error)
{
    if (!stored->path)
        return fail(error, ERROR_SYSTEM, "there is no home to keep a record in");
    return geteuid() == 0 ? store_directories(&(struct tree){0}, JOURNAL_DIRECTORY, error)
                          : make_private_folder(path_parent(stored->path), error);
}

int stored_lock(const struct stored *stored, bool waits, struct error *error)
{
    if (!make_folder(stored, error))
        return -1;
    const char *path = path_join(path_parent(stored->path), "last-good.lock");
    int fd = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
    double deadline = seconds_now() + LOCK_SECONDS_MAX;
    while (fd >= 0) {
        if (fcntl(fd, F_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0)
            return fd;
        if (!waits || (errno != EAGAIN && errno != EACCES) || interrupted() || seconds_now() > deadline)
            break;
        interruptible_poll(NULL, 0, 0.02);
    }
    fail_system(error, "lock", path);
    if (fd >= 0)
        close(fd);
    return -1;
}

/* The kernel's own stamps come from a coarser clock than that of the waivers. */
static void set_time(const char *path, long long time)
{
    struct timespec times[] = {{.tv_nsec = UTIME_OMIT},
                               {(time_t)(time / 1000), (long)(time % 1000) * MILLION}};
    utimensat(AT_FDCWD, path, times, AT_SYMLINK_NOFOLLOW);
}

bool stored_write(const struct stored *stored, const struct state_doc *state, long long time,
                  struct error *error)
{
    const char *text = text_format("%s\n", json_dumps(state_doc_write(state), JSON_COMPACT));
    if (strlen(text) > FILE_SIZE_MAX || !state_within_limits(state))
        return fail(error, ERROR_SYSTEM, "this machine's state is too large to record");
    if (!store_text(stored->path, text, 0644, error))
        return false;
    set_time(stored->path, time ? time : stored_now());
    return true;
}

void stored_touch(const struct stored *stored)
{
    set_time(stored->path, stored_now());
}
