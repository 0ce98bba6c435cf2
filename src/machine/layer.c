#include "machine/layer.h"

#include "machine/library.h"
#include "util/files.h"
#include "util/mem.h"

enum { LAYERS_MAX = 1000 };

static void add_layer(struct list *layers, const struct machine *machine, const char *file,
                      const char *library)
{
    struct layer layer = {file, library, library_find(machine, library)};
    if (layers->count < LAYERS_MAX)
        list_add(layers, mem_copy(&layer, sizeof(layer)));
}

/* Sources: __initLayers in ocl-icd's ocl_icd_loader.c, and icd_linux.c of the Khronos loader. */
struct list layers_read(const struct machine *machine, const struct loader *loader)
{
    struct list layers = {0};
    FOR_EACH (const char, name,
              loader->layers ? tree_names(&machine->tree, loader->layers) : (struct list){0}) {
        const char *file = path_join(loader->layers, name);
        if (text_ends(name, ".lay"))
            add_layer(&layers, machine, file,
                      text_before(text_or(tree_file(&machine->tree, file).data, ""), "\n"));
    }
    FOR_EACH (const char, library, text_split(assignment_get(machine->variables, "OPENCL_LAYERS"), ":"))
        add_layer(&layers, machine, NULL, library);
    return layers;
}

struct list layers_variables(struct list layers)
{
    struct list libraries = {0};
    FOR_EACH (const struct layer, layer, layers)
        list_add(&libraries, text_or(layer->library, NULL));
    /* An empty path would mean the loader's own directory. */
    return LIST_OF("OPENCL_LAYER_PATH=/dev/null",
                   libraries.count ? text_format("OPENCL_LAYERS=%s", text_join(libraries, ":"))
                                   : "OPENCL_LAYERS");
}
