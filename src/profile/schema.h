/* Looks up the kinds of section, and the keys that each may have. */
#pragma once

#include "profile/keys/keys.h"
#include "profile/record.h"

/* Ends in a rule for KEYS. */
const struct key_rule *schema_rules(enum record_kind kind);
/* NULL for a key that such a section does not have. */
const struct key_rule *schema_rule(enum record_kind kind, const char *key);
/* Whether letter case makes no difference in its value. */
bool schema_folds_case(const struct key_rule *rule);
/* Whether a '#' can be part of its value. */
bool schema_may_hold_hash(const struct key_rule *rule);
