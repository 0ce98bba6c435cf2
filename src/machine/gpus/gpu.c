#include "machine/gpus/buses.h"

#include "util/files.h"

#include <ctype.h>
#include <string.h>

const char *device_driver(const struct tree *tree, const char *folder)
{
    struct file_state link = tree_entry(tree, path_join(folder, "driver"));
    return link.kind == FILE_LINK ? path_name(link.data) : NULL;
}

static struct text_list render_nodes_in(const struct tree *tree, const char *folder)
{
    struct text_list nodes = {0};
    FOR_EACH (name, tree_names(tree, path_join(folder, "drm")))
        list_add_if(&nodes, text_starts(name, "renderD"), path_join("/dev/dri", name));
    return nodes;
}

/* An Adreno usually shares one DRM device with the display controller, which then has the node. */
static struct text_list borrowed_render_nodes(const struct tree *tree, struct text_list owners)
{
    struct text_list nodes = {0};
    FOR_EACH (folder, LIST_IF(owners.count, tree_glob(tree, RENDER_DEVICES)))
        if (text_matches_any(device_driver(tree, folder), owners))
            list_extend(&nodes, render_nodes_in(tree, folder));
    return nodes;
}

void gpu_read_driver(struct gpu *gpu, const struct tree *tree, const struct catalog *catalog)
{
    if (gpu->folder) {
        gpu->driver = device_driver(tree, gpu->folder);
        gpu->render_nodes = render_nodes_in(tree, gpu->folder);
    }
    const struct record *driver = catalog_find(catalog, RECORD_DRIVER, gpu->driver);
    gpu->passed_through = record_flag(driver, KEY_PASSTHROUGH);
    if (!gpu->render_nodes.count)
        gpu->render_nodes = borrowed_render_nodes(tree, record_items(driver, KEY_RENDER_NODE_OF));
    FOR_EACH (node, gpu->render_nodes)
        list_add_if(&gpu->nodes, tree_exists(tree, node), node);
    FOR_EACH (pattern, record_items(driver, KEY_NODES))
        list_extend(&gpu->nodes, tree_glob(tree, pattern));
}

static int compare_addresses(const struct gpu *a, const struct gpu *b)
{
    return a->model.on_platform != b->model.on_platform ? a->model.on_platform - b->model.on_platform
                                                        : strcmp(a->address, b->address);
}

struct gpu_list gpus_read(const struct tree *tree, const struct catalog *catalog)
{
    struct gpu_list gpus = gpus_on_pci(tree, catalog);
    list_extend(&gpus, gpus_on_platform(tree, catalog));
    gpu_list_sort(gpus, compare_addresses);
    return gpus;
}

bool gpu_wants_opencl(const struct gpu *gpu)
{
    return !gpu->model.console_only && !gpu->passed_through;
}

/* Not a chip's code name, such as "GH100", nor a list, such as "Radeon RX 470/480", nor what stands in where
 * pci.ids has no name: "NVIDIA Hopper GPU", "NVIDIA device 10de:ffff", or "NVIDIA gh100" in a stored report.
 */
static bool names_a_product(const char *name)
{
    const char *second_word = text_after(name, " ");
    return second_word && !islower((unsigned char)*second_word) && !text_ends(name, " GPU") &&
           !strchr(name, '/');
}

const char *gpu_product_name(struct text_list device_names)
{
    FOR_EACH (name, device_names) {
        /* Mesa adds its versions: "AMD Radeon RX 580 Series (radeonsi, polaris10, LLVM 15.0.6)". */
        const char *versions = strstr(name, " ("),
                   *product = text_trim(versions ? mem_copy(name, (size_t)(versions - name)) : name);
        if (strchr(product, ' '))
            return product;
    }
    return NULL;
}

const char *gpu_best_name(const char *own, struct text_list device_names)
{
    return names_a_product(own) ? own : text_or(gpu_product_name(device_names), own);
}

const char *gpu_label(const struct gpu *gpu)
{
    return text_format("%s at %s", gpu->name, gpu->address + (text_starts(gpu->address, "0000:") ? 5 : 0));
}
