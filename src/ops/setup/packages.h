/* The package manager's part in `setup`, and what the journal keeps of it. */
#pragma once

#include "machine/packages/manager.h"
#include "ops/session.h"

/* Fetches the indexes, if this run may, and gives what they offer as "NAME=VERSION". */
struct text_list packages_refresh(struct session *session, const struct machine *machine);
/* Fills in the choice's `installs`, `removals` and `doubt`. Gives why it is not to be installed, or NULL. */
const char *packages_simulate(struct session *session, const struct machine *machine,
                              struct text_list packages, struct choice_doc *choice);
/* The steps of a plan to install them. `machine` then knows the versions from before. */
struct step_doc_list packages_planned_steps(const struct machine *machine, struct text_list packages,
                                            const struct choice_doc *choice);
/* Installs them, and gives the steps for the journal: also after an error, if anything was installed. */
struct step_doc_list packages_install(struct session *session, const struct machine *machine,
                                      struct text_list packages, const struct choice_doc *choice);
/* The packages that those steps have added, dependencies too. */
struct text_list packages_added(struct step_doc_list done);
/* For a journaled step that was the package manager's: adds the command that takes it back, and gives the
 * words for what `undo` leaves as it is. NULL for any other step. */
const char *packages_advise_undo(struct advice_list *advice, const struct machine *machine,
                                 const struct step_doc *step);
/* Whether the package manager took one of these steps. */
bool packages_changed(struct step_doc_list steps);
