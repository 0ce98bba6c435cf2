/* Whether someone other than root could swap a file. */
#pragma once

#include "machine/icds/layer.h"
#include "machine/machine.h"

/* Says which file, directory or link on the way to `path` is not root's alone. NULL when none is. */
const char *trust_path_problem(const struct tree *tree, const char *path);
/* The same for a library and all that it loads. */
const char *trust_library_problem(const struct machine *machine, const char *path);
/* The same for the layers and drivers that this variable names. */
const char *trust_named_problem(const struct machine *machine, const char *variable);
/* The same for the directories of LD_LIBRARY_PATH, where any driver may look for more. */
const char *trust_search_problem(const struct machine *machine);
/* The same for every .icd file that the loader would read by itself, and what each names. */
const char *trust_vendors_problem(const struct machine *machine);
/* The same for a directory and the libraries in it. */
const char *trust_directory_problem(const struct tree *tree, const char *directory);
/* The same for a layer's file and library. */
const char *trust_layer_problem(const struct machine *machine, const struct layer *layer);
/* The same for every layer that this loader would load, and for the directory that it finds them in. */
const char *trust_layers_problem(const struct machine *machine, const struct loader *loader);
