/* The newer version of an .icd file that dpkg has put aside, and whether it may replace the old one.
 * dpkg does so if the old one was edited, was off, or was left by a purge. From then on it takes the old one
 * for edited, and stops with a question whenever the package changes the file. */
#pragma once

#include "machine/machine.h"

/* Where dpkg puts the new version of the file at `path`. */
const char *conffile_aside(const char *path);
/* The same for the ICD at `on_path`, with a hold and without. */
struct text_list conffile_places_aside(const char *on_path);
/* The installed package's version, if that lies aside and the ICD's file is another. Else NULL. */
const char *conffile_waiting(const struct tree *tree, const char *on_path);
/* Whether this .icd file names a library that is there. */
bool conffile_has_library(const struct machine *machine, const char *path);
/* The one that waits, if no edit that works is lost by taking it: the ICD's file is absent, has the sum of an
 * earlier version, or names only a library that is gone while the new one's is there. */
const char *conffile_successor(const struct machine *machine, const char *on_path);
