/* The variables of a program that is started from the desktop's menu, which no shell has a part in. */
#pragma once

#include "machine/machine.h"

/* The variables of /etc/environment, and on top those of the system's and the user's environment.d. */
struct text_list desktop_variables(const struct machine *machine);
