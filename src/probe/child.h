/* The probe child: this binary, executed again under the name PROBE_NAME. */
#pragma once

#include "probe/protocol.h"

/* PROBE_NAME JOB,CHECKS[,LEFT_OUT]... LOADER [LIBRARY lazy|now] */
int probe_child_main(int argc, char **argv);

/* systemd can give it neither that name nor that descriptor, so the name is its first argument, and its
 * messages go to stdout. `argv` starts at the name. */
int probe_child_main_in_unit(int argc, char **argv);
