/* What the `profile` operations share. */
#pragma once

#include "ops/session.h"

/* By id, in any letter case. NULL after an error. */
const struct record *profile_named(struct session *session, const char *id);
