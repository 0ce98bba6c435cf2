/* Takes out of a document what would tell who or where its machine is. */
#pragma once

#include "machine/view.h"
#include "util/doc.h"

#define SCRUBBED_USER "USER"

struct scrubber;

/* Learns the host's names, and its people's names and homes: this machine's, and those of `root` if given. */
const struct scrubber *scrubber_new(const struct catalog *catalog, const struct view *view, const char *root);
void scrub(const struct scrubber *scrubber, json_t *document);
