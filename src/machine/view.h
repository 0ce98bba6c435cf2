/* Whose eyes the drivers are seen through. Root would hide the commonest fault, node permissions. */
#pragma once

#include "machine/machine.h"

struct view {
    const char *user, *home;
    uid_t uid;
    gid_t gid;
    const gid_t *groups;
    size_t group_count;
    bool fresh_login; /* another account's, so the caller's environment has no part in it */
};

/* The account `user`, else the one behind sudo, else the caller. */
bool view_choose(const char *user, struct view *view, struct error *error);
/* The caller's environment, where it is part of this view. */
struct list view_shell(const struct view *view);
struct list view_environment(const struct view *view, const struct machine *machine);
/* In a child: gives up root for good, if this view asks for that. */
bool view_assume(const struct view *view);

/* `wanted` is R_OK, W_OK or both. Every directory on the way counts. */
bool view_may(const struct view *view, const struct tree *tree, const char *path, int wanted);
struct list view_blocked_nodes(const struct view *view, const struct tree *tree, const struct gpu *gpu);
/* The group that would open this node to its members, or NULL. Never root's. */
const char *node_group(const struct tree *tree, const char *node);
/* The same view, plus the groups of the nodes that block it. Only root can take it up. */
struct view view_with_node_groups(const struct view *view, const struct machine *machine);
