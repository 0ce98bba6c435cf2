/* The flags that hand a GPU to a container. */
#pragma once

#include "machine/machine.h"
#include "profile/recommend/advice.h"

/* The container engine's flags for a GPU whose vendor has a toolkit for containers. Otherwise NULL. */
const char *container_flags_of(const struct machine *machine, const struct gpu *gpu);
/* Adds the way to start this container, or one like it, with the GPU. */
void advise_container(struct advice_list *advice, const struct machine *machine, const struct gpu *gpu);
