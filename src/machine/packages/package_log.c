#include "machine/packages/package_log.h"

#include "util/files.h"
#include "util/mem.h"

enum { LOG_SIZE_MAX = 64 << 20, LINES_MAX = 100000 };

const struct log_entry *package_log_parse(const struct package_manager *manager, const char *line)
{
    struct log_entry entry = manager->read_log_line(line);
    if (list_has_text(text_split(manager->log_removing, " "), entry.action))
        entry.version = NULL;
    else if (!list_has_text(text_split(manager->log_bringing, " "), entry.action) || !*entry.version)
        return NULL;
    return *entry.package ? COPY(entry) : NULL;
}

struct log_entry_list package_log_read(const struct tree *tree, struct text_list packages)
{
    struct log_entry_list entries = {0};
    /* The preferred manager's log comes last, so that dnf 5's entries count as newer than dnf 4's. */
    FOR_EACH (manager, LIST_IF(packages.count, list_reversed(managers_known()))) {
        /* Of the rotated logs, only the newest is not compressed. */
        FOR_EACH (path, TEXTS(text_format("%s.1", manager->log), manager->log)) {
            const char *text = file_read(tree_host(tree, path), LOG_SIZE_MAX, &(size_t){0});
            FOR_EACH (package, LIST_IF(text, packages))
                FOR_EACH (line, text_lines_where(text, text_contains, package, LINES_MAX))
                    list_add_maybe(&entries, package_log_parse(manager, text_trim(line)));
        }
    }
    return entries;
}

/* A log may spell out an epoch of 0, or leave one out. */
static const char *without_epoch(const char *version)
{
    return text_or(text_after(version, ":"), version);
}

const char *package_log_find(struct log_entry_list entries, const char *package, const char *version)
{
    FOR_EACH (entry, list_reversed(entries))
        if (text_equal(entry->package, package) &&
            (version ? text_equal(without_epoch(entry->version), without_epoch(version)) : !entry->version))
            return entry->text;
    return NULL;
}
