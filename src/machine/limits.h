/* The resource limits (ulimit) that a driver inherits from oclctl's caller. */
#pragma once

#include "util/list.h"

/* The limits that are low enough to break a driver, each as "file size (ulimit -f 100)". */
struct text_list limits_too_low(void);
/* Raises those limits for this process. False if one of them stays low. */
bool limits_lift(void);
/* Whether limits_lift would succeed. */
bool limits_can_be_lifted(void);
