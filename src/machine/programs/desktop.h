/* The variables of a program that is started from the desktop's menu, which no shell has a part in. */
#pragma once

#include "machine/machine.h"

/* Those of /etc/environment, and on top those of the system's and the user's environment.d. */
struct text_list desktop_variables(const struct machine *machine);
/* A value of environment.d with $NAME, ${NAME}, ${NAME:-DEFAULT} and ${NAME:+OTHER} filled in. */
const char *desktop_expand(const char *value, struct text_list variables);
