/* Tells one bad card from a bad driver, where the driver passes on other cards of the same model. */
#pragma once

#include "doctor/observations.h"

/* The cards that pass and are of the same model as a failing card. Empty unless every card that fails in
 * `result` has such a match, which clears the driver. */
struct device_list cards_passing_alike(const struct observations *seen, const struct probe_result *result);
/* Rewrites the finding to be about the failing cards. `alike` is what cards_passing_alike returned. */
void report_bad_cards(const struct observations *seen, const struct icd *icd,
                      const struct probe_result *result, struct device_list alike, struct finding *finding);
/* The same for a GPU that the driver does not list. False unless a card of that model passes. */
bool report_unlisted_card(const struct probe_result *result, const struct gpu *gpu, struct finding *finding);
