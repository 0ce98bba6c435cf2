#include "machine/ldso/linkage.h"

#include "document/schema.h"
#include "machine/ldso/binary.h"
#include "machine/ldso/ldso.h"
#include "machine/ldso/library.h"
#include "util/files.h"
#include "util/mem.h"

#include <string.h>

#define LOADER_STEM "libOpenCL"
enum { OBJECTS_MAX = 2000 };

/* A file in the program's process. */
struct object {
    const char *path;
    struct text_list needed;
    struct text_list rpath, runpath; /* for what it loads; `rpath` has those of its own loaders too */
    bool ignores_rpath;
};
LIST_TYPE(object_list, const struct object);

struct process_image {
    const struct machine *machine;
    struct object_list objects;
    size_t followed;        /* how many of them have had their dependencies loaded */
    struct text_list names; /* each is looked for once */
    const struct object *loader;
    struct text_list lent; /* once drivers are loaded: the directories that are the program's */
    struct library_move_list bundled;
    bool matters;
};

static const struct object *add_object(struct process_image *image, const char *path,
                                       const struct object *parent)
{
    struct binary binary = binary_read(&image->machine->tree, path, false);
    struct object object = {path, binary.needed, .ignores_rpath = !binary.lends_run_path};
    FOR_EACH (directory, binary.run_path)
        list_add_maybe(binary.lends_run_path ? &object.rpath : &object.runpath,
                       ldso_expand(directory, path_parent(path)));
    FOR_EACH (directory, LIST_IF(parent, parent->rpath))
        list_add_new_text(&object.rpath, directory);
    list_add(&image->objects, COPY(object));
    return list_last(image->objects);
}

/* Without the ".." of a run path. The system's own loader keeps the name that it has everywhere else. */
static const char *tidied(const struct machine *machine, const char *path)
{
    const struct tree *tree = &machine->tree;
    if (machine->loader.path &&
        text_equal(tree_resolve(tree, machine->loader.path), tree_resolve(tree, path)))
        return machine->loader.path;
    return text_or(tree_resolve_parent(tree, path), path);
}

/* The system's copy is the one that the probe process gets by itself. NULL if that is this one. */
static const struct library_move *move_to(const struct machine *machine, const char *name, const char *path)
{
    const char *systems = library_find(machine, name), *real = tree_resolve(&machine->tree, path);
    if (systems && text_equal(tree_resolve(&machine->tree, systems), real))
        return NULL;
    return MAKE(library_move, name, systems, tidied(machine, path));
}

static void load(struct process_image *image, const char *name, const struct object *by, bool is_loader)
{
    const char *path =
        library_find_along(image->machine, name, LIST_IF(!by->ignores_rpath, by->rpath), by->runpath);
    if (!path || list_has_text(image->names, name))
        return;
    list_add_maybe(&image->names, name);
    bool is_for_driver = image->lent.count;
    const struct library_move *move = is_for_driver && !list_has_text(image->lent, path_parent(path))
                                          ? NULL
                                          : move_to(image->machine, name, path);
    if (move && !is_loader) {
        list_add_maybe(&image->bundled, move);
        image->matters |= move->from || is_for_driver;
    }
    /* What a system library needs is the system's too, unless an RPATH says otherwise. */
    const struct object *object = move || is_loader || by->rpath.count ? add_object(image, path, by) : NULL;
    if (is_loader && !image->loader)
        image->loader = object;
}

static void load_dependencies(struct process_image *image)
{
    while (image->followed < image->objects.count && image->followed < OBJECTS_MAX) {
        const struct object *object = image->objects.items[image->followed++];
        FOR_EACH (name, object->needed)
            load(image, name, object, text_starts(path_name(name), LOADER_STEM));
    }
}

/* The loader lends every RPATH that led to it to the drivers. */
static void load_drivers(struct process_image *image)
{
    image->lent = image->loader->rpath;
    FOR_EACH (icd, LIST_IF(image->lent.count, icds_enabled(image->machine->icds)))
        if (icd->library)
            load(image, icd->library, image->loader, false);
    load_dependencies(image);
}

struct linkage linkage_read(const struct machine *machine, const char *path, struct text_list opened)
{
    struct process_image image = {.machine = machine};
    const char *real = path ? tree_resolve(&machine->tree, path) : NULL;
    const struct object *program = real ? add_object(&image, real, NULL) : NEW(struct object);
    if (real && text_starts(path_name(path), LOADER_STEM))
        image.loader = program;
    load_dependencies(&image);
    FOR_EACH (name, opened)
        if (!image.loader)
            load(&image, name, program, true);
    if (!image.loader)
        return (struct linkage){0};
    load_dependencies(&image);
    load_drivers(&image);
    const char *loader = image.loader == program ? path : image.loader->path;
    return (struct linkage){tidied(machine, loader), LIST_IF(image.matters, image.bundled)};
}

struct linkage linkage_seen(const struct machine *machine, struct text_list mapped)
{
    struct linkage linkage = {0};
    FOR_EACH (path, mapped) {
        const char *soname = binary_read(&machine->tree, path, false).soname;
        const struct library_move *move = soname ? move_to(machine, soname, path) : NULL;
        if (text_starts(path_name(path), LOADER_STEM) || text_starts(soname, LOADER_STEM))
            linkage.loader = tidied(machine, path);
        else if (move && !DOC_FIND(linkage.bundled, name, soname))
            list_add_maybe(&linkage.bundled, move);
    }
    return linkage;
}

static bool links_loader(struct text_list needed)
{
    FOR_EACH (name, needed)
        if (text_starts(name, LOADER_STEM))
            return true;
    return false;
}

const char *linkage_missing(const struct machine *machine, const char *path)
{
    struct process_image image = {.machine = machine};
    const struct object *program =
        add_object(&image, text_or(tree_resolve(&machine->tree, path), path), NULL);
    FOR_EACH (name, LIST_IF(!strstr(path_name(path), ".so"), program->needed))
        if (!text_starts(name, LOADER_STEM) &&
            !library_find_along(machine, name, program->rpath, program->runpath))
            return name;
    return NULL;
}

bool linkage_mentions_opencl(const struct machine *machine, const char *path)
{
    struct process_image image = {.machine = machine};
    const struct object *program =
        add_object(&image, text_or(tree_resolve(&machine->tree, path), path), NULL);
    FOR_EACH (name, program->needed) {
        const char *found = library_find_along(machine, name, program->rpath, program->runpath);
        if (found && links_loader(binary_read(&machine->tree, found, false).needed))
            return true;
    }
    return file_holds(tree_host(&machine->tree, path), "clGetPlatformIDs", strlen("clGetPlatformIDs")) ||
           file_holds(tree_host(&machine->tree, path), LOADER_STEM, strlen(LOADER_STEM));
}

bool linkage_may_lack_link(const struct machine *machine, const char *path)
{
    static const char link[] = LOADER_STEM ".so";
    const char *file = tree_host(&machine->tree, path);
    return !library_find(machine, link) && file_holds(file, link, sizeof(link)) &&
           !file_holds(file, LOADER_NAME, strlen(LOADER_NAME));
}
