#include "change/entry.h"

#include "util/escape.h"
#include "util/files.h"
#include "util/mem.h"

#include <string.h>

static const char *const kind_names[] = {[FILE_ABSENT] = "absent",
                                         [FILE_REGULAR] = "file",
                                         [FILE_LINK] = "link",
                                         [FILE_DIRECTORY] = "directory",
                                         [FILE_OPAQUE] = "other"};

static void set_bytes(json_t *object, const char *key, const char *text)
{
    doc_set_text(object, key, text ? percent_encode(text, strlen(text)) : NULL);
}

static const char *get_bytes(const json_t *object, const char *key)
{
    size_t size;
    return doc_has(object, key) ? percent_decode(doc_text(object, key), &size) : NULL;
}

static void encode_state(json_t *object, const struct file_state *state)
{
    doc_set_text(object, "kind", kind_names[state->kind]);
    if (state->kind == FILE_ABSENT)
        return;
    doc_set_number(object, "mode", state->mode);
    doc_set_number(object, "uid", state->uid);
    doc_set_number(object, "gid", state->gid);
    doc_set_number(object, "size", (long long)state->size);
    if (state->data)
        doc_set_text(object, "data", percent_encode(state->data, state->size));
}

static bool decode_state(const json_t *object, struct file_state *state)
{
    enum file_kind kind = 0;
    while (kind < COUNT_OF(kind_names) && !doc_is(object, "kind", kind_names[kind]))
        kind++;
    *state = (struct file_state){.kind = kind,
                                 .size = (size_t)doc_number(object, "size"),
                                 .mode = (mode_t)doc_number(object, "mode"),
                                 .uid = (uid_t)doc_number(object, "uid"),
                                 .gid = (gid_t)doc_number(object, "gid")};
    if (kind != FILE_REGULAR && kind != FILE_LINK)
        return kind < COUNT_OF(kind_names);
    size_t size = 0;
    state->data = percent_decode(doc_text(object, "data"), &size);
    return state->data && size == state->size && state->mode;
}

static void encode_edit(json_t *object, const struct file_edit *edit)
{
    set_bytes(object, "path", edit->path);
    encode_state(doc_new_object(object, "before"), &edit->before);
    encode_state(doc_new_object(object, "after"), &edit->after);
    json_t *lines = doc_new_array(object, "lines");
    FOR_EACH (swap, edit->swaps) {
        json_t *line = doc_new_item(lines);
        set_bytes(line, "before", swap->before);
        set_bytes(line, "after", swap->after);
    }
}

static struct file_edit *decode_edit(const json_t *object)
{
    struct file_edit *edit = NEW(struct file_edit);
    edit->path = get_bytes(object, "path");
    DOC_EACH (line, object, "lines") {
        struct line_swap swap = {get_bytes(line, "before"), get_bytes(line, "after")};
        if (!swap.before && !swap.after)
            return NULL;
        list_add(&edit->swaps, COPY(swap));
    }
    bool whole = text_starts(edit->path, "/") && decode_state(doc_get(object, "before"), &edit->before) &&
                 decode_state(doc_get(object, "after"), &edit->after);
    return whole ? edit : NULL;
}

json_t *entry_summary(const struct entry *entry)
{
    json_t *object = json_object();
    doc_set_number(object, "id", entry->id);
    doc_set_text(object, "time", entry->time);
    doc_set_text(object, "user", entry->user);
    doc_set_text(object, "command", entry->command);
    doc_set_text(object, "result", entry->result);
    doc_set(object, "undoes", entry->undoes ? json_integer(entry->undoes) : NULL);
    doc_set(object, "steps", json_deep_copy(entry->steps));
    return object;
}

const char *entry_encode(const struct entry *entry)
{
    json_t *object = json_pack("{s:i}", "format", JOURNAL_FORMAT);
    json_object_update(object, entry_summary(entry));
    doc_set_flag(object, "ldconfig", entry->rebuilds_cache);
    doc_set_flag(object, "cache_existed", entry->cache_existed);
    json_t *files = doc_new_array(object, "files");
    FOR_EACH (edit, entry->edits)
        encode_edit(doc_new_item(files), edit);
    return text_format("%s\n", json_dumps(object, JSON_INDENT(1) | JSON_ENSURE_ASCII));
}

const char *entry_decode(const char *text, size_t size, struct entry *entry)
{
    json_error_t problem;
    json_t *object = json_loadb(text, size, 0, &problem), *files = doc_get(object, "files");
    if (!object)
        return text_format("it is damaged (line %d: %s)", problem.line, problem.text);
    if (doc_number(object, "format") > JOURNAL_FORMAT)
        return "a newer oclctl wrote it";
    *entry = (struct entry){doc_number(object, "id"),
                            doc_number(object, "undoes"),
                            doc_text(object, "time"),
                            doc_text(object, "user"),
                            doc_text(object, "command"),
                            doc_text(object, "result"),
                            doc_get(object, "steps"),
                            .rebuilds_cache = doc_flag(object, "ldconfig"),
                            .cache_existed = doc_flag(object, "cache_existed")};
    DOC_EACH (file, object, "files")
        list_add(&entry->edits, decode_edit(file));
    bool whole = doc_number(object, "format") == JOURNAL_FORMAT && entry->id > 0 && json_is_array(files) &&
                 json_is_array(entry->steps) && entry->edits.count == json_array_size(files);
    return whole ? NULL : "it is damaged (a part is missing)";
}

static bool state_is_private(const struct file_state *state)
{
    return state->kind == FILE_REGULAR && !(state->mode & S_IROTH);
}

bool entry_is_private(const struct entry *entry)
{
    FOR_EACH (edit, entry->edits)
        if (state_is_private(&edit->before) && !strstr(path_name(edit->path), ".icd"))
            return true;
    return false;
}
