#include "doctor/moves.h"

#include "machine/installed.h"
#include "machine/library.h"
#include "profile/stack.h"
#include "profile/validate.h"
#include "util/files.h"
#include "util/mem.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { CANDIDATES_MAX = 4 };

static void offer(struct list *moves, struct list steps)
{
    if (steps.count)
        list_add(moves, mem_copy(&steps, sizeof(steps)));
}

static void rewrite_file(const struct position *at, struct list *moves)
{
    const char *library = at->icd->library;
    if (at->icd->rejected && library && !icd_parse(library, strlen(library)).flaw)
        offer(moves, LIST_OF(step_new(STEP_WRITE, at->icd->file, library)));
}

bool icd_is_unreadable(const struct repairer *repairer, const struct machine *machine, const struct icd *icd)
{
    return icd->state.error == EACCES ||
           (repairer->prober && icd->state.kind == FILE_REGULAR && geteuid() == 0 &&
            !view_may(&machine->view, &machine->tree, icd->path, R_OK));
}

static void open_file_up(const struct position *at, struct list *moves)
{
    if (icd_is_unreadable(at->repairer, at->machine, at->icd))
        offer(moves, LIST_OF(step_new(STEP_READABLE, at->icd->file, NULL)));
}

/* Drivers on disk that an ICD whose library is not found may have meant (struct found_driver). */
static struct list icd_likely_drivers(struct repairer *repairer, const struct machine *machine,
                                      const struct icd *icd)
{
    struct list drivers = {0};
    if (!icd->library || !*path_name(icd->library))
        return drivers;
    FOR_EACH (const char, path,
              search_library(&repairer->search, machine, path_name(icd->library), icd->library))
        list_add(&drivers, driver_at(machine, path));
    /* An upgrade may have changed the version in its name. */
    if (!drivers.count)
        FOR_EACH (const struct found_driver, driver, search_all_drivers(&repairer->search, machine))
            if (text_equal(text_before(path_name(driver->path), "."),
                           text_before(path_name(icd->library), ".")))
                list_add(&drivers, driver);
    return drivers;
}

static void point_at_library(const struct position *at, struct list *moves)
{
    size_t offered = 0;
    if (at->icd->resolved)
        return;
    FOR_EACH (const struct found_driver, driver, icd_likely_drivers(at->repairer, at->machine, at->icd)) {
        const struct icd *other = icd_leading_to(at->machine, driver->real);
        if (!(other && other->enabled) && offered++ < CANDIDATES_MAX)
            offer(moves, LIST_OF(step_new(STEP_WRITE, at->icd->file, driver->library)));
    }
}

static void offer_directory(const char *directory, struct list *moves)
{
    if (!directory_problem(directory))
        offer(moves, LIST_OF(step_new(STEP_PATH_ADD, path_tidy(directory), NULL)));
}

static void offer_directories_with(const struct position *at, const char *name, struct list *moves)
{
    size_t offered = 0;
    FOR_EACH (const char, path, search_library(&at->repairer->search, at->machine, name, at->icd->real))
        if (offered++ < CANDIDATES_MAX)
            offer_directory(path_parent(path), moves);
}

static void find_dependency(const struct position *at, struct list *moves)
{
    if (!at->icd->resolved || at->result->state.outcome != OUTCOME_LOAD_FAILED)
        return;
    const char *missing = list_first(library_dependencies(at->machine, at->icd->resolved).missing);
    if (missing)
        offer_directories_with(at, missing, moves);
}

static void find_compiler(const struct position *at, struct list *moves)
{
    const char *compiler = record_get(at->icd->stack, "compiler_library");
    if (compiler && text_equal(at->result->state.step, "build") && !library_find(at->machine, compiler))
        offer_directories_with(at, compiler, moves);
}

static void offer_assignments(const struct position *at, struct list assignments, struct list *moves)
{
    struct list steps = {0};
    FOR_EACH (const char, assignment, assignments)
        list_add(&steps, step_assign(at->machine, assignment));
    offer(moves, steps);
}

static void offer_settings(const struct position *at, const char *key, const struct gpu *gpu,
                           struct list *moves)
{
    struct situation situation =
        machine_situation(at->machine, gpu, installed_version(at->machine, at->icd->stack, at->icd->real));
    FOR_EACH (const char, setting, situation_values(&situation, at->icd->stack, key))
        offer_assignments(at, text_split(setting, " "), moves);
}

/* No variable mends a library that does not load, and each try on one that hangs would cost a timeout. */
static bool variables_may_help(const struct position *at)
{
    enum outcome outcome = at->result->state.outcome;
    return at->repairer->prober && outcome != OUTCOME_LOAD_FAILED && outcome != OUTCOME_TIMED_OUT;
}

static void opt_in(const struct position *at, struct list *moves)
{
    if (!variables_may_help(at))
        return;
    FOR_EACH (const struct gpu, gpu, at->machine->gpus)
        if ((!at->goal.gpu || at->goal.gpu == gpu) && icd_is_meant_for(at->icd, gpu))
            offer_settings(at, "opt_in", gpu, moves);
    if (at->goal.kind == GOAL_ANY)
        offer_settings(at, "opt_in", NULL, moves);
}

static void ease_queue(const struct position *at, struct list *moves)
{
    if (variables_may_help(at) && list_has_text(LIST_OF("context", "queue"), at->result->state.step))
        offer_settings(at, "queue_remedy", at->goal.gpu, moves);
}

static void drop_variable(const struct position *at, struct list *moves)
{
    FOR_EACH (const char, assignment, machine_real(at->machine)->login)
        if (variables_may_help(at) && stack_reads_variable(at->icd->stack, text_before(assignment, "=")) &&
            !catalog_is_list_variable(at->machine->catalog, text_before(assignment, "=")))
            offer(moves, LIST_OF(step_new(STEP_UNSET, text_before(assignment, "="), NULL)));
}

static bool hint_suits(const struct position *at, const char *hint)
{
    const char *name = text_before(hint, "=");
    bool is_loaders = text_matches_any(name, record_items(catalog_system(at->machine->catalog), "variables"));
    return !assignment_problem(at->machine->catalog, hint) && !is_loaders &&
           (!at->icd->stack || stack_reads_variable(at->icd->stack, name));
}

static void follow_hints(const struct position *at, struct list *moves)
{
    if (!variables_may_help(at))
        return;
    FOR_EACH (const char, hint, at->repairer->hints)
        if (hint_suits(at, hint))
            offer_assignments(at, LIST_OF(hint), moves);
    /* A driver may open more libraries once it runs. */
    FOR_EACH (const char, directory, at->repairer->search.extra_directories)
        offer_directory(directory, moves);
}

struct list moves_from(const struct position *position)
{
    static void (*const ideas[])(const struct position *, struct list *) = {
        open_file_up, rewrite_file, point_at_library, find_dependency, find_compiler,
        opt_in,       ease_queue,   follow_hints,     drop_variable};
    struct list moves = {0};
    FOR_EACH_ROW (idea, ideas)
        (*idea)(position, &moves);
    return moves;
}
