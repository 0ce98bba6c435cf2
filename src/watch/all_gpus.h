/* Whether every GPU that should work does. */
#pragma once

#include "document/checks.h"
#include "watch/comparison.h"

/* A verdict for each GPU of the machine, and for each GPU that worked and has vanished. */
struct gpu_verdict_doc_list all_gpus_judge(struct comparison *comparison);
