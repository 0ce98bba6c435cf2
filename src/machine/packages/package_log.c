#include "machine/packages/package_log.h"

#include "util/files.h"
#include "util/mem.h"
#include "util/text.h"

#include <string.h>

enum { LOG_SIZE_MAX = 64 << 20, LINES_MAX = 100000 };

static const char *word(struct text_list words, size_t index)
{
    return index < words.count ? words.items[index] : "";
}

/* NULL unless the action is among those that bring a version, or those that remove one. */
static struct log_entry *entry_for(const char *action, const char *bringing, const char *removing,
                                   struct log_entry entry)
{
    if (list_has_text(text_split(removing, " "), action))
        entry.version = NULL;
    else if (!list_has_text(text_split(bringing, " "), action) || !*entry.version)
        return NULL;
    return *entry.package ? COPY(entry) : NULL;
}

/* 2024-05-03 10:00:00 upgrade libx:amd64 1.0-1 2.0-1 */
static struct log_entry *read_dpkg(const char *line)
{
    struct text_list words = text_split(line, " ");
    return words.count != 6
               ? NULL
               : entry_for(word(words, 2), "install upgrade", "remove",
                           (struct log_entry){text_before(word(words, 3), ":"), word(words, 5), line});
}

/* [2024-05-03T10:00:00+0000] [ALPM] upgraded libx (1.0-1 -> 2.0-1) */
static struct log_entry *read_pacman(const char *line)
{
    struct text_list words = text_split(text_after(line, "] [ALPM] "), " ()");
    return words.count < 3 ? NULL
                           : entry_for(word(words, 0), "installed upgraded downgraded reinstalled", "removed",
                                       (struct log_entry){word(words, 1), list_last(words), line});
}

/* 2024-05-03 10:00:00|install|libx|2.0-1|x86_64|root@host|repository|checksum| */
static struct log_entry *read_zypper(const char *line)
{
    struct text_list fields = text_split(line, "|");
    const char *action = word(fields, 1), *package = word(fields, 2), *version = word(fields, 3);
    return entry_for(
        action, "install", "remove",
        (struct log_entry){package, version,
                           text_format("%s|%s|%s|%s", word(fields, 0), action, package, version)});
}

/* Of "libx-1:2.0-1.fc43.x86_64". */
static struct log_entry entry_of_rpm(const char *full_name, const char *line)
{
    char *name = text_copy(full_name), *arch = strrchr(name, '.'), *release = strrchr(name, '-');
    char *version = release ? memrchr(name, '-', (size_t)(release - name)) : NULL;
    if (!version || !arch || arch < release)
        return (struct log_entry){"", "", line};
    *arch = *version = 0;
    return (struct log_entry){name, version + 1, line};
}

/* 2024-05-03T10:00:00+0000 SUBDEBUG Upgrade: libx-2.0-1.x86_64 */
static struct log_entry *read_dnf4(const char *line)
{
    struct text_list words = text_split(text_after(line, " SUBDEBUG "), " ");
    return entry_for(word(words, 0), "Installed: Upgrade: Downgrade: Reinstall:", "Erase: Obsoleted:",
                     entry_of_rpm(word(words, 1), line));
}

/* 2024-05-03T10:00:00+0000 [7] INFO RPM callback install start "libx-0:2.0-1.x86_64" total 9084 */
static struct log_entry *read_dnf5(const char *line)
{
    struct text_list words = text_split(text_after(line, " RPM callback "), " \"");
    return !text_equal(word(words, 1), "start")
               ? NULL
               : entry_for(word(words, 0), "install", "uninstall", entry_of_rpm(word(words, 2), line));
}

static const struct log {
    const char *path;
    struct log_entry *(*read)(const char *line);
} logs[] = {{"/var/log/dpkg.log", read_dpkg},
            {"/var/log/pacman.log", read_pacman},
            {"/var/log/zypp/history", read_zypper},
            {"/var/log/dnf.rpm.log", read_dnf4},
            {"/var/log/dnf5.log", read_dnf5}};

struct log_entry_list package_log_parse(const char *text)
{
    struct log_entry_list entries = {0};
    FOR_EACH (line, text_split(text, "\n"))
        FOR_EACH_ROW (log, logs)
            list_add_maybe(&entries, log->read(line));
    return entries;
}

struct log_entry_list package_log_read(const struct tree *tree, struct text_list packages)
{
    struct log_entry_list entries = {0};
    FOR_EACH_ROW (log, logs) {
        /* The copy that was rotated last is the one that is not compressed. */
        FOR_EACH (path, LIST_IF(packages.count, TEXTS(text_format("%s.1", log->path), log->path))) {
            const char *text = file_read(tree_host(tree, path), LOG_SIZE_MAX, &(size_t){0});
            FOR_EACH (package, LIST_IF(text, packages))
                FOR_EACH (line, text_lines_where(text, text_contains, package, LINES_MAX))
                    list_add_maybe(&entries, log->read(text_trim(line)));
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
