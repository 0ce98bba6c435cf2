#include "util/error.h"

#include <errno.h>
#include <string.h>

static const struct {
    const char *code;
    enum exit_status status;
} kinds[] = {
    [ERROR_NONE] = {"none", EXIT_DONE},
    [ERROR_USAGE] = {"usage", EXIT_USAGE},
    [ERROR_UNSAFE] = {"unsafe-path", EXIT_USAGE},
    [ERROR_CHECK] = {"check-failed", EXIT_CHECK_FAILED},
    [ERROR_INTERRUPTED] = {"interrupted", EXIT_CHECK_FAILED},
    [ERROR_PERMISSION] = {"permission", EXIT_CANNOT_ACT},
    [ERROR_LOCKED] = {"locked", EXIT_CANNOT_ACT},
    [ERROR_CONFLICT] = {"conflict", EXIT_CANNOT_ACT},
    [ERROR_JOURNAL] = {"journal", EXIT_CANNOT_ACT},
    [ERROR_SYSTEM] = {"system", EXIT_CANNOT_ACT},
    [ERROR_ROLLBACK] = {"rollback-failed", EXIT_ROLLBACK_FAILED},
};

bool fail(struct error *error, enum error_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    *error = (struct error){kind, text_vformat(format, arguments)};
    va_end(arguments);
    return false;
}

bool fail_system(struct error *error, const char *action, const char *path)
{
    enum error_kind kind = errno == EACCES ? ERROR_PERMISSION : ERROR_SYSTEM;
    return fail(error, kind, "cannot %s %s: %s", action, path, strerror(errno));
}

const char *error_code(const struct error *error)
{
    return kinds[error->kind].code;
}

enum exit_status error_status(const struct error *error)
{
    return kinds[error->kind].status;
}
