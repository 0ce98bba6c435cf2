/* Plans holds, and their release. */
#pragma once

#include "plan/predict.h"

/* Adds the step that holds an ICD, unless it is held. An ICD that cannot be held is an error, or
 * only a note with `may_go_without`. The step that turns the ICD off must come first. */
bool plan_hold(struct plan *plan, const struct machine *machine, const struct icd *icd, bool may_go_without,
               struct error *error);
/* The step that ends a hold. NULL if there is none, or if it is someone else's. */
const struct step *step_release(const struct hold *hold);
/* The sentence for an ICD whose file, in `tree`, has been replaced with its package's version. */
const char *catch_up_note(const struct tree *tree, const char *path);

/* Upgrades rewrite a held file, so `undo` would take it for edited by someone else. This gives the edits of
 * the change that held `path`, with the file's present contents in place of those that the journal has. */
struct file_edit_list hold_edits_now(const struct tree *tree, const char *path, struct file_edit_list edits);
/* Takes back a journaled hold or release, on a machine whose files have been restored. Sets `opposite` to the
 * step that does so, or to NULL if nothing is left to do. */
bool hold_take_back(const struct step_doc *step, struct machine *restored, const struct step **opposite,
                    struct error *error);
