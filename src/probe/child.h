/* The probe child: this binary, executed again under the name PROBE_NAME. */
#pragma once

#include "probe/protocol.h"

/* PROBE_NAME JOB,CHECKS[,LEFT_OUT]... LOADER [LIBRARY lazy|now] */
int probe_child_main(int argc, char **argv);

/* The same under systemd, which can set neither argv[0] nor descriptor 3. So PROBE_NAME is the first
 * argument, where `argv` starts, and messages go to stdout. */
int probe_child_main_in_unit(int argc, char **argv);
