/* The keys that each kind of section may have. */
#pragma once

#include "profile/record.h"

enum value_type {
    VALUE_TEXT,
    VALUE_NAMES, /* ids, in any letter case */
    VALUE_CHOICE,
    VALUE_RANGES,
    VALUE_DISTROS,
    VALUE_GPUS,
    VALUE_PCI_IDS,
    VALUE_STACK,
    VALUE_FAMILY,
    VALUE_ASSIGNMENTS,
    VALUE_PACKAGES,
    VALUE_PARAMETERS,
    VALUE_PATHS,
    VALUE_ICD,
    VALUE_DATE,
};

enum { KEY_REQUIRED = 1, KEY_REPEATS = 2, KEY_CONDITIONAL = 4 | KEY_REPEATS };

struct key_rule {
    const char *key;
    enum value_type type;
    int flags;
    const char *choices;
};

/* RECORD_KINDS for an unknown name. */
enum record_kind schema_kind(const char *name);
/* Ends in a rule with no key. */
const struct key_rule *schema_rules(enum record_kind kind);
const struct key_rule *schema_rule(enum record_kind kind, const char *key);
bool schema_folds_case(const struct key_rule *rule);
