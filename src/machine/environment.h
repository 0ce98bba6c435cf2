/* /etc/environment, as pam_env reads it. */
#pragma once

#include "profile/catalog.h"
#include "util/tree.h"

#define ENVIRONMENT_FILE "/etc/environment"
enum { VARIABLES_MAX = 1000 };

struct list environment_read(const struct tree *tree);
const char *environment_unquote(const char *value);
/* A sentence for each driver or loader variable that pam_env does not read as its writer meant. */
struct list environment_flaws(const struct tree *tree, const struct catalog *catalog);
