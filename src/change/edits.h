/* Carries out a list of struct file_edit on disk. Each file goes from one whole state to the next. */
#pragma once

#include "util/error.h"
#include "util/tree.h"

/* Fails if a file is no longer as the plan saw it. */
bool edits_check(const struct tree *tree, struct file_edit_list edits, struct error *error);
/* Makes a backup of each file that the edits replace or remove. */
bool edits_back_up(const struct tree *tree, struct file_edit_list edits, struct error *error);
/* Stops at the first failure. Directories are removed only by edits_tidy. */
bool edits_write(const struct tree *tree, struct file_edit_list edits, struct error *error);
/* Removes backups, temporaries, and the directories that are to go, if they are empty. False if one stays. */
bool edits_tidy(const struct tree *tree, struct file_edit_list edits);
