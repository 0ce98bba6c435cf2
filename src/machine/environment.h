/* /etc/environment, as pam_env reads it. */
#pragma once

#include "profile/catalog.h"
#include "util/tree.h"

#define ENVIRONMENT_FILE "/etc/environment"
enum { VARIABLES_MAX = 1000 };

/* The assignments that pam_env takes from /etc/environment, as "NAME=value". */
struct text_list environment_read(const struct tree *tree);
/* The assignments in the text of os-release, or of a file of variables for systemd. NULL has none. */
struct text_list environment_file_parse(const char *text);
/* A sentence for each driver or loader variable that pam_env does not read as its writer meant. */
struct text_list environment_flaws(const struct tree *tree, const struct catalog *catalog);
/* A line of /etc/profile or /etc/profile.d, which login shells read after /etc/environment. */
struct override {
    const char *file;    /* NULL when there is none */
    const char *setting; /* "NAME=value", or "NAME" where it is unset */
};

/* The last such line that gives `name` anything but `value` (NULL: unset). The scripts are read, not run. */
struct override environment_override(const struct tree *tree, const char *name, const char *value);
/* What the line does, as a sentence. */
const char *override_text(struct override override);
