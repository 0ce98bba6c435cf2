/* Takes out of a document what would tell who or where its machine is. */
#pragma once

#include "document/checks.h"
#include "machine/view.h"
#include "ops/report/scrub_paths.h"

struct scrubber;

/* Learns the host's and its neighbours' names, and its people's names and homes: this machine's, and those of
 * `root` if given. */
struct scrubber *scrubber_new(const struct catalog *catalog, const struct view *view, const char *root);
/* Rewrites every string of the report. */
void scrub(struct scrubber *scrubber, json_t *report);
