#include "machine/packages/package_database.h"

#include "util/files.h"
#include "util/mem.h"

#include <string.h>

/* "libx:amd64, libx:i386: /usr/lib/x", among lines about diversions. */
static const char *read_dpkg_owner(const char *line)
{
    const char *path = text_after(line, ": /");
    return path && !text_contains(line, "diversion ") ? text_format("/%s=%s", path, text_before(line, ":,"))
                                                      : NULL;
}

/* "/usr/lib/x is owned by libx 1.0-1" */
static const char *read_pacman_owner(const char *line)
{
    static const char marker[] = " is owned by ";
    const char *at = strstr(line, marker);
    return at ? text_format("%.*s=%s", (int)(at - line), line, text_before(at + strlen(marker), " ")) : NULL;
}

/* It lists every file of each owner, in the form that is wanted. */
static const char *read_rpm_owner(const char *line)
{
    return *line == '/' ? line : NULL;
}

/* A program that reads a database. Its arguments have a '|' between them. */
struct tool {
    const char *program;
    const char *installers; /* the commands that keep the database */
    /* One of these exists in a database that is in use. rpm would make a database in any folder. */
    const char *signs;
    const char *option;   /* that names the database */
    const char *versions; /* asks for lines of "NAME VERSION" */
    const char *all;      /* what that needs besides, if no package is named */
    const char *owners;
    const char *(*read_owner)(const char *line);
};

static const struct tool dpkg = {"dpkg-query",
                                 "apt",
                                 "status",
                                 "--admindir",
                                 "--show|--showformat=${Package} ${Version} ${db:Status-Status}\\n",
                                 NULL,
                                 "--search",
                                 read_dpkg_owner};
static const struct tool pacman = {"pacman",  "pacman", "local/ALPM_DB_VERSION", "--dbpath",
                                   "--query", NULL,     "--query|--owns",        read_pacman_owner};
static const struct tool rpm = {"rpm",
                                "dnf zypper",
                                "rpmdb.sqlite Packages Packages.db",
                                "--dbpath",
                                "--query|--queryformat=%{NAME} %{EVR}\\n",
                                "--all",
                                "--query|--file|--queryformat=[%{FILENAMES}=%{=NAME}\\n]",
                                read_rpm_owner};

/* With --root, this system's program reads that tree's database. */
static const struct database {
    const struct tool *tool;
    const char *folder;
} databases[] = {{&dpkg, "/var/lib/dpkg"},
                 {&pacman, "/var/lib/pacman"},
                 {&rpm, "/usr/lib/sysimage/rpm"},
                 {&rpm, "/var/lib/rpm"}};

/* NULL for a database that is not in use. */
static const char *sign_of(const struct database *database, const struct tree *tree)
{
    FOR_EACH (sign, text_split(database->tool->signs, " "))
        if (tree_exists(tree, path_join(database->folder, sign)))
            return process_find(database->tool->program, SYSTEM_PATH) ? sign : NULL;
    return NULL;
}

static const char *distros_installer(const struct machine *machine)
{
    return text_before(text_or(record_get(machine->os.distro.tools, KEY_INSTALL), ""), " ");
}

static bool is_the_distros(const struct database *database, const struct machine *machine)
{
    return list_has_text(text_split(database->tool->installers, " "), distros_installer(machine));
}

/* The distro's own, else the first in use: a packager's machine has those of other distros too. */
static const struct database *database_of(const struct machine *machine)
{
    const struct database *first = NULL;
    FOR_EACH_ROW (database, databases) {
        if (!sign_of(database, &machine->tree))
            continue;
        if (is_the_distros(database, machine))
            return database;
        first = first ? first : database;
    }
    return first;
}

static struct text_list command_for(const struct database *database, const struct tree *tree,
                                    struct text_list options, struct text_list subjects)
{
    struct text_list argv =
        TEXTS(process_find(database->tool->program, SYSTEM_PATH),
              text_format("%s=%s", database->tool->option, tree_host(tree, database->folder)));
    list_extend(&argv, options);
    list_add(&argv, "--");
    list_extend(&argv, subjects);
    return argv;
}

struct process database_ask_versions(const struct machine *machine, struct text_list packages)
{
    const struct database *database = database_of(machine);
    if (!database)
        return (struct process){0};
    struct text_list options = text_split(database->tool->versions, "|");
    list_add_maybe(&options, packages.count ? NULL : database->tool->all);
    return process_start(command_for(database, &machine->tree, options, packages), QUERY_SECONDS_MAX);
}

struct text_list database_take_versions(struct process query)
{
    struct text_list versions = {0};
    struct error ignored; /* each fails if one of the packages is not installed */
    const char *answer = NULL;
    if (query.program)
        process_finish(query, &answer, &ignored);
    FOR_EACH (line, text_split(answer, "\n")) {
        struct text_list words = text_split(line, " ");
        /* dpkg also lists what was removed, and rpm says in a sentence what it does not have. */
        if (words.count == 2 || (words.count == 3 && text_equal(words.items[2], "installed")))
            list_add(&versions, text_format("%s=%s", words.items[0], words.items[1]));
    }
    return versions;
}

/* Where /lib is a link into /usr, a package may list its file under either name. */
static struct text_list spellings_of(const char *path)
{
    return TEXTS(path, text_starts(path, "/usr/lib") ? path + strlen("/usr") : NULL);
}

struct text_list database_owners(const struct machine *machine, struct text_list paths)
{
    const struct database *database = paths.count ? database_of(machine) : NULL;
    struct text_list asked = {0}, answers = {0}, owners = {0};
    if (!database)
        return owners;
    FOR_EACH (path, paths)
        list_extend(&asked, spellings_of(path));
    const char *output =
        process_output(command_for(database, &machine->tree, text_split(database->tool->owners, "|"), asked));
    FOR_EACH (line, text_split(output, "\n"))
        list_add_maybe(&answers, database->tool->read_owner(line));
    FOR_EACH (path, paths)
        FOR_EACH (spelling, spellings_of(path))
            if (assignment_get(answers, spelling))
                assignment_set(&owners, path, assignment_get(answers, spelling));
    return owners;
}

const char *database_file(const struct machine *machine)
{
    const struct database *database = database_of(machine);
    if (!database)
        return NULL;
    /* pacman keeps a folder for each package, beside its sign. */
    return path_join(database->folder, text_before(sign_of(database, &machine->tree), "/"));
}

const char *database_installer(const struct machine *machine)
{
    const struct database *database = database_of(machine);
    if (!database)
        return NULL;
    return is_the_distros(database, machine) ? distros_installer(machine)
                                             : text_before(database->tool->installers, " ");
}
