/* The values of a profile's `requires` that oclctl knows. Any other value is free text. */
#pragma once

#include "util/text.h"
#include "util/words.h"

WORD_ENUM(requirement, REQUIREMENTS, REQUIRES_RESIZABLE_BAR, REQUIRES_PCIE_ATOMICS);

/* Ignores case. REQUIREMENTS for free text. */
static inline enum requirement requirement_in(const char *value)
{
    return requirement_named(text_lower(value));
}
