#include "watch/way_back.h"

#include "machine/environment.h"
#include "machine/ldso/library.h"
#include "machine/packages/package_database.h"
#include "machine/packages/package_log.h"
#include "util/escape.h"
#include "util/files.h"

#include <ctype.h>
#include <string.h>

#define VERSION_CHARACTERS TEXT_NAME_CHARACTERS ".:+~^-"
enum { PACKAGES_LOOKED_UP_MAX = 100 };

struct context {
    const struct machine *machine;
    struct shift_list shifts;
    struct log_entry_list log;
    const char *kernel_package;
};

typedef void adviser(const struct context *context, const struct shift *shift,
                     struct difference_doc *difference);

static const char *sudo(struct text_list words)
{
    return text_format("sudo %s", escape_command(words));
}

/* Whether a command would take it for a name, and not for an option. */
static bool is_plain(const char *word, const char *characters)
{
    return text_made_of(word, characters) && isalnum((unsigned char)*word);
}

static const struct installer {
    const char *name, *install, *remove;
    const char *before_version; /* NULL where an old version comes from a file */
} installers[] = {
    {"apt", "apt install", "apt purge", "="}, /* `remove` would leave its .icd file, which is a conffile */
    {"dnf", "dnf install", "dnf remove", "-"},
    {"zypper", "zypper install --oldpackage", "zypper remove", "="},
    {"pacman", "pacman -U", "pacman -R", NULL},
};

/* What names this version on the installer's command line. NULL if it cannot be had. */
static const char *name_version(const struct installer *installer, const struct tree *tree,
                                const char *package, const char *version)
{
    if (!is_plain(version, VERSION_CHARACTERS))
        return NULL;
    if (installer->before_version)
        return text_format("%s%s%s", package, installer->before_version, version);
    FOR_EACH (file, tree_glob(tree, text_format("/var/cache/pacman/pkg/%s-%s-*.pkg.tar*", package, version)))
        if (!text_ends(file, ".sig"))
            return file;
    return NULL;
}

/* Packages of one source depend on each other's very version, so they go back together. */
static bool moved_alike(const struct shift *a, const struct shift *b)
{
    return b->kind == FACT_PACKAGE && is_package_name(b->subject) &&
           text_equal(a->before->value, b->before->value) && text_equal(a->after->value, b->after->value);
}

static const char *package_command(const struct context *context, const struct shift *shift,
                                   const struct installer *installer)
{
    bool is_new = text_equal(shift->before->value, NOT_INSTALLED);
    struct text_list words = text_split(is_new ? installer->remove : installer->install, " ");
    FOR_EACH (other, context->shifts) {
        if (is_new ? other != shift : !moved_alike(shift, other))
            continue;
        const char *name =
            is_new ? other->subject
                   : name_version(installer, &context->machine->tree, other->subject, other->before->value);
        if (!name)
            return NULL;
        list_add_maybe(&words, name);
    }
    return sudo(words);
}

static const char *version_or_null(const struct fact_doc *package)
{
    return text_equal(package->value, NOT_INSTALLED) ? NULL : package->value;
}

static void advise_package(const struct context *context, const struct shift *shift,
                           struct difference_doc *difference)
{
    difference->log = package_log_find(context->log, shift->subject, version_or_null(shift->after));
    FOR_EACH_ROW (installer, installers)
        if (text_equal(installer->name, database_installer(context->machine)) &&
            is_package_name(shift->subject))
            difference->command = package_command(context, shift, installer);
    if (!difference->command && version_or_null(shift->before))
        difference->way_back =
            text_format("Install version %s, which is not in the package cache.", shift->before->value);
}

static struct text_list kernel_images(const char *release)
{
    return TEXTS(text_format("/boot/vmlinuz-%s", release),
                 text_format("/usr/lib/modules/%s/vmlinuz", release));
}

/* Several kernels may share a package's name. A release and its package's version differ in their punctuation
 * and their ends, as 6.11.1-arch1-1 and 6.11.1.arch1-1 do, or 6.4.0-150600.23-default and 6.4.0-150600.23.1.
 */
static bool brought_kernel(const struct log_entry *entry, const char *release)
{
    struct text_list ours = text_split(release, ".-"), theirs = text_split(entry->version, ".-");
    size_t same = 0;
    while (same < ours.count && same < theirs.count && text_equal(ours.items[same], theirs.items[same]))
        same++;
    return entry->version && (text_contains(entry->package, release) || (same && same + 1 >= ours.count));
}

static void advise_kernel(const struct context *context, const struct shift *shift,
                          struct difference_doc *difference)
{
    const char *release = shift->before->value;
    FOR_EACH (entry, context->log)
        if (text_equal(entry->package, context->kernel_package) && brought_kernel(entry, shift->after->value))
            difference->log = entry->text;
    difference->way_back = text_format("Install Linux %s again, and boot it.", release);
    FOR_EACH (image, kernel_images(release))
        if (tree_exists(&context->machine->tree, image))
            difference->way_back = text_format("Reboot, and choose Linux %s in the boot menu.", release);
}

static bool library_is_gone(const struct context *context, const struct fact_doc *icd)
{
    return *icd->path && !library_find(context->machine, icd->path);
}

static void advise_icd(const struct context *context, const struct shift *shift,
                       struct difference_doc *difference)
{
    bool was_on = shift->before && text_starts(shift->before->value, "on");
    bool is_on = shift->after && text_starts(shift->after->value, "on");
    if (*shift->subject == '-')
        return;
    if (was_on != is_on && shift->after)
        difference->command = sudo(TEXTS("oclctl", was_on ? "enable" : "disable", shift->subject));
    else if (was_on && !shift->after && library_is_gone(context, shift->before))
        difference->way_back = "Install its driver again: the library is gone too.";
    else if (was_on && !shift->after && *shift->before->path && *shift->before->path != '-')
        difference->command =
            sudo(TEXTS("oclctl", "add", shift->before->path, "--name", path_name(shift->subject)));
    else if (was_on && *shift->before->path)
        difference->way_back =
            text_format("Make it a file that all may read, with the one line %s.", shift->before->path);
}

static void advise_variable(const struct context *context, const struct shift *shift,
                            struct difference_doc *difference)
{
    const struct machine *machine = context->machine;
    const char *name = shift->subject, *quoted = shift->before ? shift->before->value : NULL;
    if (!is_plain(name, TEXT_NAME_CHARACTERS) || (quoted && (*quoted != '"' || strlen(quoted) < 2)))
        return;
    const char *assignment =
        quoted ? text_format("%s=%.*s", name, (int)strlen(quoted) - 2, quoted + 1) : NULL;
    const char *in_shell = assignment_get(machine->shell, name);
    if (in_shell && !text_equal(in_shell, assignment_get(machine->login, name))) {
        difference->what = text_format("%s in this shell", name);
        difference->command = escape_command(assignment ? TEXTS("export", assignment) : TEXTS("unset", name));
    } else if (catalog_knows_variable(machine->catalog, name)) {
        difference->command =
            sudo(TEXTS("oclctl", "env", assignment ? "set" : "unset", text_or(assignment, name)));
    } else {
        difference->way_back = "Change it in " ENVIRONMENT_FILE ".";
    }
}

static void advise_path(const struct context *context, const struct shift *shift,
                        struct difference_doc *difference)
{
    (void)context;
    if (*shift->subject == '/')
        difference->command =
            sudo(TEXTS("oclctl", "path", shift->before ? "add" : "disable", shift->subject));
}

static void advise_node(const struct context *context, const struct shift *shift,
                        struct difference_doc *difference)
{
    (void)context;
    if (!shift->before || !shift->after)
        return;
    struct text_list before = text_split(shift->before->value, " "),
                     after = text_split(shift->after->value, " ");
    struct text_list commands = {0};
    for (size_t i = 0; i < 2 && before.count == 2 && after.count == 2; i++)
        if (!text_equal(before.items[i], after.items[i]) && is_plain(before.items[i], VERSION_CHARACTERS))
            list_add(&commands, sudo(TEXTS(i ? "chown" : "chmod", before.items[i], shift->subject)));
    difference->command = text_or(text_join(commands, " && "), NULL);
    difference->way_back = "That lasts until the next boot. A udev rule may have changed.";
}

static void advise_groups(const struct context *context, const struct shift *shift,
                          struct difference_doc *difference)
{
    const char *user = context->machine->view.user, *groups = shift->before->value;
    difference->what = text_format("GPU groups of %s", user);
    if (!text_equal(groups, "none") && is_plain(groups, TEXT_NAME_CHARACTERS ",-")) {
        difference->command = sudo(TEXTS("usermod", "-aG", groups, user));
        difference->way_back = "Then log in again.";
    }
}

static adviser *const advisers[FACT_KINDS] = {
    [FACT_PACKAGE] = advise_package,   [FACT_KERNEL] = advise_kernel, [FACT_ICD] = advise_icd,
    [FACT_VARIABLE] = advise_variable, [FACT_PATH] = advise_path,     [FACT_NODE] = advise_node,
    [FACT_GROUPS] = advise_groups,
};

/* Debian and Ubuntu name it after its release, so there it is known also where /boot cannot be read. */
static const char *kernel_package(const struct machine *machine, const char *release)
{
    const char *owner = list_first(database_owners(machine, kernel_images(release)));
    return owner ? text_after(owner, "=") : text_format("linux-image-%s", release);
}

struct difference_doc_list way_back_describe(const struct machine *machine, struct shift_list shifts)
{
    struct context context = {machine, .shifts = shifts};
    struct text_list packages = {0};
    FOR_EACH (shift, shifts) {
        if (shift->kind == FACT_KERNEL) {
            context.kernel_package = kernel_package(machine, shift->after->value);
            list_add_maybe(&packages, context.kernel_package);
        } else if (shift->kind == FACT_PACKAGE && packages.count < PACKAGES_LOOKED_UP_MAX) {
            list_add_maybe(&packages, shift->subject);
        }
    }
    context.log = package_log_read(&machine->tree, packages);
    struct difference_doc_list differences = {0};
    FOR_EACH (shift, shifts) {
        struct difference_doc *difference = shift_describe(shift);
        if (advisers[shift->kind])
            advisers[shift->kind](&context, shift, difference);
        list_add_maybe(&differences, difference);
    }
    return differences;
}
