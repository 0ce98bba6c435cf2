#include "doctor/container.h"

#include "util/escape.h"

static const char *engine_of(const struct machine *machine)
{
    return text_or(machine->os.container, "docker");
}

const char *container_flags_of(const struct machine *machine, const struct gpu *gpu)
{
    return record_get(kernel_driver_of(machine, gpu), key_named(text_format("%s_flags", engine_of(machine))));
}

/* The GPU's nodes. A container sees the host's /sys, which also names the nodes that it was not given. */
static struct text_list nodes_of(const struct machine *machine, const struct gpu *gpu)
{
    struct text_list nodes = {0};
    FOR_EACH (pattern, record_items(kernel_driver_of(machine, gpu), KEY_NODES))
        list_extend(&nodes,
                    text_contains(pattern, "*") ? tree_glob(&machine->tree, pattern) : TEXTS(pattern));
    list_extend(&nodes, gpu->render_nodes);
    return nodes;
}

/* Groups go by number, since a name may mean another number inside. If no node exists here to tell the
 * number, the host's shell looks it up. */
static struct text_list group_flags(const struct machine *machine, struct text_list nodes)
{
    struct text_list flags = {0};
    bool any_exists = false;
    if (text_equal(machine->os.container, "podman"))
        return TEXTS("--group-add keep-groups");
    FOR_EACH (node, nodes) {
        struct file_state state = tree_stat(&machine->tree, node);
        any_exists |= state.kind != FILE_ABSENT;
        if (state.kind != FILE_ABSENT && state.gid)
            list_add_new_text(&flags, text_format("--group-add %u", state.gid));
    }
    if (!any_exists && nodes.count)
        list_add(&flags, text_format("--group-add \"$(stat -c %%g %s)\"", escape_shell(list_last(nodes))));
    return flags;
}

void advise_container(struct advice_list *advice, const struct machine *machine, const struct gpu *gpu)
{
    struct text_list flags = TEXTS(container_flags_of(machine, gpu));
    struct text_list nodes = LIST_IF(!flags.count, nodes_of(machine, gpu));
    FOR_EACH (node, nodes)
        list_add(&flags, text_format("--device %s", escape_shell(node)));
    list_extend(&flags, LIST_IF(nodes.count, group_flags(machine, nodes)));
    advise(advice, ADVICE_OTHER,
           machine->os.container ? "On the host, start this container with the GPU"
                                 : "If this is a container, start it with the GPU",
           text_format("%s run %s ...", engine_of(machine), text_join(flags, " ")));
}
