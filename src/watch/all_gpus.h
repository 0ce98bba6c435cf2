/* Whether every GPU that should work does. */
#pragma once

#include "document/checks.h"
#include "watch/comparison.h"

/* One for each GPU of the machine, and for each that worked and has vanished. */
struct gpu_verdict_doc_list all_gpus_judge(struct comparison *comparison);
