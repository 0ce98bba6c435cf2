/* What a user should know about a change, beyond its verdict. */
#pragma once

#include "document/change.h"
#include "plan/step.h"
#include "probe/test.h"
#include "profile/recommend/advice.h"

/* The libraries that would move, appear or vanish, one by one and as sentences. */
const struct libraries_doc *summary_of_libraries(struct library_move_list moves);
/* A warning for each variable of the steps that a login script sets otherwise. */
struct text_list summary_of_overrides(const struct machine *machine, struct step_list steps);
/* How the rehearsal went, as a sentence. `test` is NULL if there was none. */
const char *summary_of_rehearsal(const struct test *test, struct text_list objections);
/* NULL when the test passed. */
const char *summary_of_test(const struct test *test);
/* The groups that `view` lacks for the GPUs that the test reached, or for all of them if it reached none.
 */
void summary_advise_groups(const struct test *test, const struct view *view, struct advice_list *advice);
/* The result of a change, as a sentence. */
const char *summary_of_result(enum change_result result, bool is_undo);
