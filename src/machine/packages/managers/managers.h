/* What differs between package managers. Each has a file here, and a row in machine/packages/manager.c. */
#pragma once

#include "machine/packages/manager.h"
#include "machine/packages/managers/trouble.h"

typedef bool simulator(const struct package_manager *manager, struct text_list packages,
                       struct simulation *simulation, struct error *error);

/* Arguments and lists of paths are written as one text, with a blank between them. */
struct package_manager {
    const char *name; /* as people and profiles/distros.ini call it */
    const char *program;
    const char *options;     /* for every run of the program */
    const char *environment; /* besides the locale, the path and the proxies */
    const char *indexes;     /* a glob that matches once an index has been fetched */
    const char *locks;       /* files that it holds an fcntl lock on while it installs */
    const char *lock_sign;   /* or a file that exists meanwhile */

    /* A command that lists every package as "NAME", or as "NAME STATE" with one of dpkg's states. */
    const char *list_installed;
    const char *list_offers; /* a command, which the names follow */
    struct text_list (*read_offers)(const char *output);

    const char *refresh; /* NULL where that is not safe by itself */
    /* A simulation runs with `install`, `removing` and `pretending`. An install runs with `install`, one of
     * `removing` and `keeping`, and `agreeing`. So both are resolved by the same rules. */
    const char *install, *removing, *keeping, *pretending, *agreeing;
    const char *plan_format;       /* an option that a simulation has before them all */
    const char *harmless_statuses; /* besides 0 */
    /* Fills in the lists. Returns whether the output holds a plan, which then counts whatever the status. */
    bool (*read_plan)(const char *output, struct simulation *simulation);
    simulator *simulate, *simulate_unprivileged;
    /* For an estimate: a command that lists what packages declare to conflict with, and one that lists the
     * installed packages which match that, as "NAME VERSION". */
    const char *list_conflicts, *list_providers;
    struct text_list (*read_conflicts)(const char *output);
    const char *kernel_packages; /* globs */

    const char *(*plain_line)(const char *line); /* NULL, or what a line of output says without its markup */
    const struct symptom *symptoms;              /* the first that is in the output counts */
    struct {
        const char *install, *remove, *refresh, *repair;
    } by_hand;
};

extern const struct package_manager apt_manager, dnf4_manager, dnf5_manager, pacman_manager, zypper_manager;

/* What dnf and zypper ask of rpm. Its lock is beside its database, which has two usual places. */
#define RPM_LIST_INSTALLED "rpm --query --all --queryformat=%{NAME}\\n"
#define RPM_LIST_PROVIDERS "rpm --query --queryformat=%{NAME}\\t%{VERSION}-%{RELEASE}\\n --whatprovides"
#define RPM_LOCKS "/var/lib/rpm/.rpm.lock /usr/lib/sysimage/rpm/.rpm.lock"

/* Only such a name is ever passed on. Anything else means more to some manager: an option, a pattern, a file
 * or a removal. "--" would stop only the first, and not every dnf 5 takes it. */
bool is_package_name(const char *name);
/* For read_offers: notes a package's version, in any manager's form, unless a higher one is known. */
void offers_add(struct text_list *offers, const char *name, const char *version);
/* For read_plan: notes a package once. `version` may be NULL or empty. */
void plan_add(struct text_list *packages, const char *name, const char *version);
/* Whether such a list has this package, in any version. */
bool plan_has(struct text_list packages, const char *name);
/* Reads lines of "NAME VERSION" as offers, or as one list of a plan. */
struct text_list offers_read_pairs(const char *output);
struct text_list plan_read_pairs(const char *output);

/* Has the manager go through the install without doing it. */
simulator simulate_by_pretending;
/* Lists the packages themselves, and what they are declared to conflict with. */
simulator simulate_by_estimate;
/* Adds the removals that the declared conflicts of `installs` would bring about. */
void estimate_removals(const struct package_manager *manager, struct simulation *simulation);

/* The names of the installed packages. Those that an install has left unfinished are in both lists. */
struct installed_packages {
    struct text_list names, unfinished;
};
bool manager_installed(const struct package_manager *manager, struct installed_packages *installed,
                       struct error *error);
/* Fails if another program is seen to hold the database. */
bool manager_is_free(const struct package_manager *manager, struct error *error);
