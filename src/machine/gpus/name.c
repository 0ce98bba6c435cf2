#include "machine/gpus/name.h"

#include <ctype.h>
#include <string.h>

enum { MODELS_IN_FULL = 3 };

/* False for a chip's code name ("GH100"), for a list ("Radeon RX 470/480"), and for what stands in where
 * pci.ids has no name ("NVIDIA Hopper GPU", "NVIDIA device 10de:ffff"). */
static bool names_a_product(const char *name)
{
    const char *second_word = text_after(name, " ");
    return second_word && !islower((unsigned char)*second_word) && !text_ends(name, " GPU") &&
           !strchr(name, '/');
}

const char *gpu_better_name(const char *name, const char *device_name)
{
    /* Mesa adds its versions: "AMD Radeon RX 580 Series (radeonsi, polaris10, LLVM 15.0.6)". */
    const char *versions = strstr(device_name, " (");
    const char *product =
        text_trim(versions ? mem_copy(device_name, (size_t)(versions - device_name)) : device_name);
    /* One word is a code name, such as gfx803. */
    return names_a_product(name) || !strchr(product, ' ') ? name : product;
}

const char *gpu_label(const struct gpu *gpu)
{
    return name_at(gpu->name, gpu->address);
}

const char *short_name(const char *name)
{
    struct text_list models = text_split(name, "/");
    return models.count > MODELS_IN_FULL && !strchr(strchr(name, '/'), ' ')
               ? text_format("%s/../%s", list_first(models), list_last(models))
               : name;
}

const char *name_at(const char *name, const char *address)
{
    name = short_name(name);
    return address && *address ? text_format("%s at %s", name, short_address(address)) : name;
}

const char *short_address(const char *address)
{
    return text_starts(address, "0000:") ? address + strlen("0000:") : address;
}
