/* Whose eyes the drivers are seen through. Root would hide the commonest fault, node permissions. */
#pragma once

#include "machine/gpus/gpu.h"
#include "util/error.h"

/* The account that the test runs as. */
struct view {
    const char *user, *home;
    uid_t uid;
    gid_t gid;
    const gid_t *groups;
    size_t group_count;
    bool fresh_login; /* another account's, so the caller's environment has no part in it */
    bool is_unknown;  /* for a service: there is no such account */
    /* For experiments that tell a user's own trouble from a driver's. */
    bool limits_lifted, home_emptied;
};

/* The account `user`, else the one behind sudo, else the caller. */
bool view_choose(const char *user, struct view *view, struct error *error);
/* As systemd would set it up. An account that does not exist is taken to be in `groups` alone. */
struct view view_of_service(const char *user, struct text_list groups);
/* The caller's environment, where it is part of this view. */
struct text_list view_shell(const struct view *view);
/* The environment that oclctl was started from, also through sudo. Empty where that is not this user's. */
struct text_list view_running_login(const struct view *view);
/* What a program of this user starts with, given the machine's `variables`. */
struct text_list view_environment(const struct view *view, const struct tree *tree,
                                  struct text_list variables);
/* In a child: gives up root for good, if this view asks for that. */
bool view_assume(const struct view *view);

/* `wanted` is R_OK, W_OK or both. Every directory on the way counts, and so do ACLs. */
bool view_may(const struct view *view, const struct tree *tree, const char *path, int wanted);
/* The GPU's device nodes that this user may not open. */
struct text_list view_blocked_nodes(const struct view *view, const struct tree *tree, const struct gpu *gpu);
/* The group that would open this node to its members, or NULL. Never root's. */
const char *node_group(const struct tree *tree, const char *node);
/* The same view, plus the groups of the GPUs' nodes that block it. Only root can take it up. */
struct view view_with_node_groups(const struct view *view, const struct tree *tree, struct gpu_list gpus);
