/* What the readers of the managers' output share. */
#pragma once

#include "machine/packages/manager.h"

/* The word at that index, or "" if there are too few. */
const char *word_at(struct text_list words, size_t index);
/* The lines that are just a name and a version, each with `joint` between the two. Longer lines are skipped,
 * since a program may say in a sentence which package it does not have. */
struct text_list pairs_read(const char *output, const char *joint);
/* A database's `read_versions`, where it prints such lines and knows no unfinished state. */
struct installed_packages installed_read_pairs(const char *output);
/* Sets NAME=VERSION, without epoch or revision, unless `offers` has a higher version of that package. */
void offers_add(struct text_list *offers, const char *name, const char *version);
/* Adds a package to a list of a simulation, unless it is there. `version` may be empty. */
void plan_add(struct text_list *packages, const char *name, const char *version);
/* The names in such a list. */
struct text_list plan_names(struct text_list packages);
