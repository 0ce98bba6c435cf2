/* What a user should know about a change, beyond its verdict. */
#pragma once

#include "probe/survey.h"

/* Adds the libraries that would move, appear or vanish, one by one and as sentences. */
void remarks_add_moves(json_t *document, struct list moves);
void remarks_on_steps(const struct machine *before, struct list steps, struct list *notes,
                      struct list *advice);
/* A warning for each variable of the steps that a login script sets otherwise. */
struct list remarks_on_overrides(const struct machine *machine, struct list steps);
/* How the rehearsal went, as a sentence. `survey` is NULL if there was none. */
const char *remarks_on_rehearsal(const struct survey *survey, struct list objections);
/* NULL when the test passed. */
const char *remarks_on_test(const struct survey *survey);
/* The groups that `view` lacks for the GPUs that the survey reached, or for all of them if it reached none.
 */
void remarks_on_nodes(const struct survey *survey, const struct view *view, struct list *advice);
/* The result of a change, as a sentence. */
const char *remarks_on_result(const char *result, bool is_undo);
