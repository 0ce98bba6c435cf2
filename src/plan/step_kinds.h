/* What each kind of step does to a tree. A step that already holds leaves the tree as it is. */
#pragma once

#include "plan/step.h"

bool edit_enable(const struct step *step, struct tree *tree, struct error *error);
bool edit_disable(const struct step *step, struct tree *tree, struct error *error);
bool edit_write(const struct step *step, struct tree *tree, struct error *error);
bool edit_readable(const struct step *step, struct tree *tree, struct error *error);

bool edit_path_add(const struct step *step, struct tree *tree, struct error *error);
bool edit_path_disable(const struct step *step, struct tree *tree, struct error *error);
bool edit_path_remove(const struct step *step, struct tree *tree, struct error *error);
bool edit_variable(const struct step *step, struct tree *tree, struct error *error);
