/* The probe child: this binary, executed again under the name PROBE_NAME. */
#pragma once

#define PROBE_NAME "oclctl-probe"
enum { PROBE_MESSAGE_FD = 3 };

/* PROBE_NAME JOB LOADER [LIBRARY lazy|now] */
int probe_child_main(int argc, char **argv);
