#include "machine/ldso/builtin.h"

#include "util/mem.h"
#include "util/process.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

struct text_list ldso_directories(void)
{
    if (*MULTIARCH)
        return TEXTS("/lib/" MULTIARCH, "/usr/lib/" MULTIARCH, "/lib", "/usr/lib");
    return TEXTS("/lib64", "/usr/lib64", "/lib", "/usr/lib");
}

struct text_list ldso_directories_32_bit(void)
{
    return TEXTS("/lib/i386-linux-gnu", "/usr/lib/i386-linux-gnu", "/lib32", "/usr/lib32",
                 "/lib/arm-linux-gnueabihf", "/usr/lib/arm-linux-gnueabihf", "/lib", "/usr/lib");
}

/* One value of `ld.so --list-diagnostics`, or "". ld.so is run at most once, when a path first needs one. */
static const char *diagnostic(const char *key)
{
    static char *listing;
    Dl_info interpreter;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how the kernel gives it
    if (!listing && dladdr((void *)getauxval(AT_BASE), &interpreter))
        listing = strdup(process_output(TEXTS(interpreter.dli_fname, "--list-diagnostics")));
    const char *value = text_or(text_after(listing, text_format("%s=", key)), "");
    return text_before(value + (*value == '"'), "\"\n");
}

struct text_list ldso_hwcaps(void)
{
    struct text_list active = {0};
    unsigned long mask = strtoul(diagnostic("dl_hwcaps_subdirs_active"), NULL, 16);
    FOR_EACH (name, text_split(diagnostic("dl_hwcaps_subdirs"), ":")) {
        list_add_if(&active, mask & 1, name);
        mask >>= 1;
    }
    return active;
}

const char *ldso_expand(const char *path, const char *origin)
{
    static const struct {
        const char *token, *diagnostic;
    } tokens[] = {{"ORIGIN", NULL}, {"LIB", "dl_dst_lib"}, {"PLATFORM", "dl_platform"}};
    const char *dollar = strchr(path, '$');
    if (!dollar)
        return path;
    bool braced = dollar[1] == '{';
    const char *name = dollar + 1 + braced, *value = "$", *rest = dollar + 1;
    size_t length = strspn(name, TEXT_NAME_CHARACTERS);
    FOR_EACH_ROW (row, tokens) {
        if (text_equal(mem_copy(name, length), row->token) && (!braced || name[length] == '}')) {
            value = row->diagnostic ? diagnostic(row->diagnostic) : text_or(origin, "$ORIGIN");
            rest = name + length + braced;
        }
    }
    return text_format("%.*s%s%s", (int)(dollar - path), path, value, ldso_expand(rest, origin));
}
