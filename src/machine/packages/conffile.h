/* Most .icd files are conffiles to dpkg. If an upgrade finds one edited, renamed or left by a purge, dpkg
 * keeps it and puts the new version aside. From then on it takes the old file for edited, and stops to ask
 * whenever the package changes it. So oclctl puts the new version in place, where that loses nothing.
 * Every `on_path` here is where the file is when its ICD is on. */
#pragma once

#include "machine/machine.h"

/* Where dpkg puts aside the new version of the file at `path`. */
const char *conffile_aside(const char *path);
/* Both places where that can be for an ICD: the first with a hold, the second without. */
struct text_list conffile_places_aside(const char *on_path);
/* Whether the file at `copy` is the installed package's version of the conffile `on_path`. */
bool conffile_is_packaged(const struct tree *tree, const char *on_path, const char *copy);
/* The path of the installed package's version if it lies aside and differs from the ICD's file, or NULL. */
const char *conffile_waiting(const struct tree *tree, const char *on_path);
/* The same, but only if taking it loses no edit that works: the ICD's file is absent, is an earlier version
 * of the package's, or names a library that is gone while the new version names one that is there. */
const char *conffile_successor(const struct machine *machine, const char *on_path);
/* Whether the .icd file at `path` names a library that is there. */
bool conffile_has_library(const struct machine *machine, const char *path);
/* Fails while dpkg has unpacked a new version and not yet configured it. dpkg looks for that version where
 * the diversions of the moment put it, so after a hold or a release it would skip the file in silence. */
bool conffile_check_configured(const struct tree *tree, const char *on_path, struct error *error);
