/* The words for plans and the journal. */
#pragma once

#include "document/change.h"
#include "present/lines.h"

#define NO_HISTORY "oclctl has changed nothing here."

/* What the change is for, its steps under `heading`, and what they do to libraries. */
void present_steps(struct line_list *lines, const char *heading, const struct change_doc *change);
/* When, who, the command, how it ended, and its steps. */
void present_entry(struct line_list *lines, const struct entry_doc *entry);
