#include "machine/icds/unread.h"

#include "machine/ldso/library.h"
#include "util/mem.h"

struct unread_file_list unread_files(const struct machine *machine)
{
    struct unread_file_list files = {0};
    FOR_EACH (path, vendors_unread_files(machine)) {
        struct file_state file = tree_file(&machine->tree, path);
        const char *library =
            file.data ? library_find(machine, icd_parse(file.data, file.size).library) : NULL;
        const struct found_driver *driver = library ? driver_at(machine, library) : NULL;
        if (driver && !driver_is_registered(machine, driver))
            list_add(&files, MAKE(unread_file, path, driver));
    }
    return files;
}
