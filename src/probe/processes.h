/* Runs probes as child processes, a bounded number at a time. */
#pragma once

#include "probe/prober.h"

/* The runner that real commands give their prober. */
probe_runner processes_run;
