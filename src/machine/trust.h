/* Whether someone other than root could swap what a probe would load. Each function answers as
 * trust_path_problem does, for the first path that has a problem. */
#pragma once

#include "machine/icds/layer.h"
#include "machine/machine.h"
#include "machine/trust_path.h"

/* Checks a library and all that it loads. */
const char *trust_library_problem(const struct machine *machine, const char *path);
/* Checks the layers and drivers that this variable names. */
const char *trust_named_problem(const struct machine *machine, const char *variable);
/* Checks the directories of LD_LIBRARY_PATH, where any driver may look for more. */
const char *trust_search_problem(const struct machine *machine);
/* Checks every .icd file that the loader would read by itself, and what each names. */
const char *trust_vendors_problem(const struct machine *machine);
/* For a directory and the libraries in it. */
const char *trust_directory_problem(const struct tree *tree, const char *directory);
/* For a layer's file and library. */
const char *trust_layer_problem(const struct machine *machine, const struct layer *layer);
/* Checks every layer that this loader would load, and for the directory that it finds them in. */
const char *trust_layers_problem(const struct machine *machine, const struct loader *loader);
