#include "plan/predict.h"

#include "machine/library.h"
#include "machine/trust.h"
#include "profile/stack.h"
#include "util/files.h"

#include <string.h>

struct machine *predict_begin(const struct machine *machine)
{
    struct machine *predicted = machine_copy(machine);
    predicted->real = machine_real(machine);
    return predicted;
}

bool predict_finish(struct machine *predicted, bool paths_changed, struct error *error)
{
    if (paths_changed &&
        !ldcache_predict(&predicted->tree, ldconf_read(&predicted->tree).paths, &predicted->cache, error))
        return false;
    machine_refresh(predicted);
    if (paths_changed) {
        struct machine *before = machine_copy(predicted->real);
        before->variables = predicted->variables;
        predicted->moved_libraries = libraries_moved(before, predicted);
        predicted->rebuilds_cache = true;
    }
    return true;
}

static bool same_edits(struct file_edit_list a, struct file_edit_list b)
{
    if (a.count != b.count)
        return false;
    FOR_EACH (edit, a) {
        bool matched = false;
        FOR_EACH (other, b)
            matched |= edit == other ||
                       (text_equal(edit->path, other->path) && file_state_equal(&edit->after, &other->after));
        if (!matched)
            return false;
    }
    return true;
}

/* A directory that is listed, and that ldconfig has not been run for. */
static bool freshens_cache(const struct machine *predicted, const struct step *step)
{
    FOR_EACH (move, predicted->moved_libraries)
        if (list_has_text(TEXTS(path_parent(text_or(move->to, "")), path_parent(text_or(move->from, ""))),
                          step->subject) ||
            text_equal(tree_resolve(&predicted->tree, path_parent(text_or(move->to, "/"))),
                       tree_resolve(&predicted->tree, step->subject)))
            return true;
    return false;
}

struct machine *predict(const struct machine *machine, struct step_list steps, struct step_list *effective,
                        struct error *error)
{
    struct machine *predicted = predict_begin(machine);
    struct step_list editing = {0};
    bool names_paths = false, changes_paths = false;
    FOR_EACH (step, steps) {
        struct file_edit_list earlier = predicted->tree.edits;
        if (!step_edit(step, &predicted->tree, error))
            return NULL;
        if (!same_edits(earlier, predicted->tree.edits))
            list_add(&editing, step);
        names_paths |= step_changes_paths(step);
    }
    if (!predict_finish(predicted, names_paths, error))
        return NULL;
    FOR_EACH (step, steps) {
        if (!list_has(editing, step) && !(step_changes_paths(step) && freshens_cache(predicted, step)))
            continue;
        changes_paths |= step_changes_paths(step);
        if (effective)
            list_add(effective, step);
    }
    if (names_paths && !changes_paths) {
        predicted->cache = machine->cache;
        predicted->moved_libraries = machine->moved_libraries;
        predicted->rebuilds_cache = machine->rebuilds_cache;
        machine_refresh(predicted);
    }
    return predicted;
}

struct machine *predict_quietly(const struct machine *machine, struct step_list steps)
{
    struct error ignored;
    return predict(machine, steps, NULL, &ignored);
}

bool prediction_changes_anything(const struct machine *predicted)
{
    return predicted->tree.edits.count || predicted->moved_libraries.count;
}

static const char *icd_unsafe(const struct machine *predicted, const char *file)
{
    const struct icd *icd = icd_by_file(predicted->icds, file);
    if (!icd || !icd->enabled)
        return NULL;
    /* A library that is missing today could be put there tomorrow. */
    const char *problem =
        text_starts(icd->library, "/") ? trust_path_problem(&predicted->tree, icd->library) : NULL;
    return text_or(problem, text_or(trust_library_problem(predicted, icd->resolved),
                                    trust_path_problem(&predicted->tree, icd->path)));
}

/* A variable can name drivers, layers and their directories. */
static const char *value_unsafe(const struct tree *tree, const char *value)
{
    FOR_EACH (part, text_split(value, ":,")) {
        if (*part != '/' && strchr(part, '/'))
            return text_format("%s depends on each program's directory", part);
        const char *problem = *part == '/' ? trust_directory_problem(tree, part) : NULL;
        if (problem)
            return problem;
    }
    return NULL;
}

const char *prediction_unsafe(const struct machine *predicted, struct step_list steps)
{
    FOR_EACH (step, steps) {
        const char *problem = NULL;
        if (step->kind == STEP_ENABLE || step->kind == STEP_WRITE)
            problem = icd_unsafe(predicted, step->subject);
        else if (step->kind == STEP_PATH_ADD)
            problem = trust_directory_problem(&predicted->tree, step->subject);
        else if (step->kind == STEP_SET)
            problem = text_or(value_unsafe(&predicted->tree, step->value),
                              text_starts(step->subject, "OPENCL_LAYER")
                                  ? trust_layers_problem(predicted, &predicted->loader)
                                  : NULL);
        if (problem)
            return problem;
    }
    return NULL;
}

struct library_move_list prediction_takeovers(const struct machine *predicted, struct step_list steps)
{
    struct library_move_list takeovers = {0};
    FOR_EACH (move, predicted->moved_libraries)
        FOR_EACH (step, steps)
            if (step->kind == STEP_PATH_ADD && move->from && move->to &&
                text_equal(tree_resolve(&predicted->tree, path_parent(move->to)),
                           tree_resolve(&predicted->tree, step->subject)))
                list_add(&takeovers, move);
    return takeovers;
}

struct text_list prediction_side_effects(const struct machine *predicted)
{
    struct text_list names = {0};
    FOR_EACH (move, predicted->moved_libraries)
        if (move->from && !text_starts(move->name, "libOpenCL.so") &&
            !stack_identify(predicted->catalog, NULL, move->from, NULL))
            list_add(&names, move->name);
    return names;
}
