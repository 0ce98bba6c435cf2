#include "plan/textfile.h"

#include "util/files.h"
#include "util/mem.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static struct file_state new_state(enum file_kind kind, mode_t mode)
{
    return (struct file_state){
        .kind = kind, .mode = mode, .uid = geteuid(), .gid = geteuid() ? getegid() : 0};
}

static bool put_directories(struct tree *tree, const char *directory, struct error *error)
{
    struct file_state state = tree_stat(tree, directory);
    if (state.kind == FILE_DIRECTORY)
        return true;
    if (state.kind != FILE_ABSENT)
        return fail(error, ERROR_CONFLICT, "%s is not a directory", directory);
    if (!put_directories(tree, path_parent(directory), error))
        return false;
    tree_put(tree, directory, new_state(FILE_DIRECTORY, S_IFDIR | 0755));
    return true;
}

static bool check_editable(const char *path, const struct file_state *state, struct error *error)
{
    if (state->kind == FILE_REGULAR ||
        (state->kind == FILE_ABSENT && state->error != ELOOP && state->error != EACCES))
        return true;
    if (state->error == EACCES)
        return fail(error, ERROR_PERMISSION, "cannot read %s: %s", path, strerror(EACCES));
    return fail(error, ERROR_CONFLICT, "cannot edit %s: %s", path,
                state->error ? strerror(state->error) : "it is not a regular file");
}

struct file_edit *textfile_put(struct tree *tree, const char *path, const char *text, struct error *error)
{
    struct file_state state = tree_file(tree, path);
    const char *target = tree_resolve(tree, path);
    if (!check_editable(path, &state, error) || !put_directories(tree, path_parent(target), error))
        return NULL;
    if (state.kind == FILE_ABSENT)
        state = new_state(FILE_REGULAR, S_IFREG | 0644);
    state.data = text;
    state.size = strlen(text);
    return tree_put(tree, target, state);
}

/* NULL when `before` is not there. */
static const char *swapped(const char *text, const char *before, const char *after)
{
    if (!before)
        return text_format("%s%s%s", text, *text && !text_ends(text, "\n") ? "\n" : "", after);
    struct list lines = text_lines(text);
    for (size_t i = lines.count; i-- > 0;) {
        if (text_equal(lines.items[i], before)) {
            /* What was once the file's last line may have no line end. */
            bool runs_on = after && !text_ends(after, "\n") && i + 1 < lines.count;
            lines.items[i] = text_format("%s%s", text_or(after, ""), runs_on ? "\n" : "");
            return text_join(lines, "");
        }
    }
    return NULL;
}

static bool is_text(const struct file_state *state)
{
    return state->kind == FILE_REGULAR && strlen(state->data) == state->size;
}

bool textfile_swap(struct tree *tree, const char *path, const char *before, const char *after,
                   struct error *error)
{
    struct file_state state = tree_file(tree, path);
    if (state.kind == FILE_REGULAR && !is_text(&state))
        return fail(error, ERROR_CONFLICT, "cannot edit %s: it is not plain text", path);
    const char *text = swapped(text_or(state.data, ""), before, after);
    if (!text)
        return true;
    struct file_edit *edit = textfile_put(tree, path, text, error);
    if (edit)
        list_add(&edit->swaps, mem_copy(&(struct line_swap){before, after}, sizeof(struct line_swap)));
    return edit != NULL;
}

/* A removed line can go back unless someone has since set the same name again. */
static bool has_rival_line(const char *text, const char *line)
{
    const char *key = text_trim(text_before(line, "="));
    FOR_EACH (const char, other, text_lines(text))
        if (text_ends(text_trim(text_before(other, "=")), text_or(text_after(key, "export "), key)) &&
            *other != '#')
            return true;
    return false;
}

bool edit_reversed(const struct file_edit *edit, const struct file_state *now, struct file_state *restored)
{
    *restored = edit->before;
    if (file_state_equal(now, &edit->after) || file_state_equal(now, &edit->before))
        return true;
    const char *present = now->kind == FILE_ABSENT ? "" : is_text(now) ? now->data : NULL, *text = present;
    FOR_EACH (const struct line_swap, swap, list_reversed(edit->swaps))
        text = !text || (!swap->after && has_rival_line(present, swap->before))
                   ? NULL
                   : swapped(text, swap->after, swap->before);
    if (!text || !edit->swaps.count || now->kind == FILE_ABSENT)
        return false;
    *restored = *now;
    restored->data = text;
    restored->size = strlen(text);
    return true;
}
