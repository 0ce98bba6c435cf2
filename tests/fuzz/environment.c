/* /etc/environment: an edit gives one variable its value and leaves the rest, and undo spares later lines. */
#include "fuzz.h"

#include "machine/environment.h"
#include "plan/step.h"

#define NAME "LP_CL"

static const char *others(const struct tree *tree)
{
    struct text_list assignments = environment_read(tree);
    assignment_set(&assignments, NAME, NULL);
    return text_join(assignments, "\n");
}

static const char *value(const struct tree *tree)
{
    return assignment_get(environment_read(tree), NAME);
}

static bool same(const char *a, const char *b)
{
    return a == b || text_equal(a, b);
}

static void check_step(const struct tree *before, const struct step *step)
{
    struct tree after = *before;
    struct error error;
    if (!step_edit(step, &after, &error))
        return;
    HOLDS(same(value(&after), step->value));
    HOLDS(text_equal(others(&after), others(before)));
    const char *undone = fuzz_undone(before, &after, ENVIRONMENT_FILE, "LATER=1\n");
    if (undone && !strchr(undone, '\\')) {
        struct tree restored = fuzz_tree(ENVIRONMENT_FILE, undone, strlen(undone));
        HOLDS(same(value(&restored), value(before)));
        HOLDS(assignment_get(environment_read(&restored), "LATER"));
    }
}

void fuzz_one(const char *data, size_t size)
{
    struct tree tree = fuzz_tree(ENVIRONMENT_FILE, data, size);
    FOR_EACH (assignment, environment_read(&tree))
        HOLDS(*assignment != '=' && strchr(assignment, '=') && !strpbrk(assignment, "#\n"));
    check_step(&tree, step_new(STEP_SET, NAME, "1"));
    check_step(&tree, step_new(STEP_UNSET, NAME, NULL));
}
