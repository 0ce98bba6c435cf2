#include "machine/ldso/library_file.h"

#include "util/mem.h"

#include <jansson.h>

LIST_TYPE(library_file_list, struct library_file);

struct library_files {
    json_t *places; /* for each path, its place in `files` */
    struct library_file_list files;
};

struct library_files *library_files_new(void)
{
    return MAKE(library_files, .places = json_object());
}

struct library_file *library_file(const struct machine *machine, const char *path)
{
    static const struct binary no_binary = {.problem = "does not exist"};
    if (!path)
        return MAKE(library_file, .binary = &no_binary, .with_exports = &no_binary);
    struct library_files *known = machine->library_files;
    const json_t *place = json_object_get(known->places, path);
    if (place)
        return known->files.items[json_integer_value(place)];
    struct library_file *file = MAKE(library_file, .kind = tree_stat(&machine->tree, path).kind);
    json_object_set_nocheck(known->places, path, json_integer((json_int_t)known->files.count));
    list_add(&known->files, file);
    return file;
}

const struct binary *library_binary(const struct machine *machine, const char *path, bool with_exports)
{
    struct library_file *file = library_file(machine, path);
    const struct binary **known = with_exports ? &file->with_exports : &file->binary;
    if (!*known) {
        struct binary binary = binary_read(&machine->tree, path, with_exports);
        *known = COPY(binary);
    }
    return *known;
}

const char *library_real(const struct machine *machine, const char *path)
{
    struct library_file *file = library_file(machine, path);
    file->real = file->real || !path ? file->real : tree_resolve(&machine->tree, path);
    return file->real;
}

bool library_is_same(const struct machine *machine, const char *path, const char *other)
{
    return text_equal(path, other) || text_equal(library_real(machine, path), library_real(machine, other));
}
