/* Holds profiles against a machine, real or imaginary. */
#pragma once

#include "profile/advice.h"

enum tristate { UNKNOWN, NO, YES };

struct installed_stack {
    const struct record *stack;
    const char *version; /* NULL where no file tells */
    bool registered, enabled;
};
LIST_TYPE(installed_stack_list, const struct installed_stack);

LIST_TYPE(ranking_list, const struct ranking);

struct match_host {
    const struct catalog *catalog;
    struct distro distro;
    const char *kernel;
    bool imaginary; /* nothing is known of the rest */
    struct installed_stack_list installed;
    struct text_list variables;    /* "NAME=value" */
    struct text_list parameters;   /* the kernel command line */
    struct ranking_list *rankings; /* unless NULL, where match_ranked keeps its answers */
};

struct match_gpu {
    const struct gpu_model *model;
    const char *driver;
    enum tristate resizable_bar;
};

/* One line of "this machine beside the profile". */
struct match_line {
    const char *aspect, *machine, *profile;
    const char *need; /* what differs, or NULL */
};
LIST_TYPE(match_line_list, const struct match_line);

enum match_tier { TIER_BAD_HERE, TIER_THIS_DISTRO, TIER_UNPACKAGED, TIER_OTHER_DISTRO, TIER_BAD_ELSEWHERE };

struct match {
    const struct record *profile, *stack;
    struct condition_facts facts;
    enum match_tier tier;
    enum distro_fit distro_fit;
    bool fits;
    struct match_line_list lines;
    struct text_list needs; /* text */
    struct advice_list steps;
    const char *note;
};
LIST_TYPE(match_list, const struct match);

bool profile_covers(const struct record *profile, const struct gpu_model *model);
bool profile_is_good(const struct record *profile);
const char *profile_status(const struct record *profile, const struct record *stack);
const struct installed_stack *host_installed(const struct match_host *host, const struct record *stack);

struct match *match_profile(const struct match_host *host, const struct match_gpu *gpu,
                            const struct record *profile);
