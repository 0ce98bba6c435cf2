/* One bad card among several alike. */
#pragma once

#include "doctor/observations.h"

/* The devices on which a driver passes, if each one on which it fails in `result` is of the same model as one
 * of them. The driver is then not to blame. Otherwise it is empty. */
struct device_list cards_passing_alike(const struct observations *seen, const struct probe_result *result);
/* Given those `alike`, makes the finding about the cards that fail, and its remedy one for them. */
void report_bad_cards(const struct observations *seen, const struct icd *icd,
                      const struct probe_result *result, struct device_list alike, struct finding *finding);
/* The same for a GPU that the driver of `result` does not list. False unless it passes on one of that model.
 */
bool report_unlisted_card(const struct probe_result *result, const struct gpu *gpu, struct finding *finding);
