/* What the package managers' logs say was done to a package. */
#pragma once

#include "machine/packages/manager.h"

/* The install, upgrade, downgrade or removal that a line of this manager's log records, or NULL. */
const struct log_entry *package_log_parse(const struct package_manager *manager, const char *line);
/* The entries about these packages in every log that the caller may read, each log's oldest first. */
struct log_entry_list package_log_read(const struct tree *tree, struct text_list packages);
/* The text of the last entry that brought this version of the package, or that removed the package if
 * `version` is NULL. NULL if there is no such entry. */
const char *package_log_find(struct log_entry_list entries, const char *package, const char *version);
