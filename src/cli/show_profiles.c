#include "cli/show.h"

enum { PROFILES_IN_FULL = 3 };

static const char *evidence_of(const json_t *profile)
{
    return text_format("%s, %s%s", doc_text(profile, "evidence"), doc_text(profile, "shown"),
                       doc_flag(profile, "inferred") ? ", inferred" : "");
}

void show_profiles(const json_t *document)
{
    struct table_row_list rows = {0};
    DOC_EACH (profile, document, "profiles")
        out_add_row(&rows, TEXTS(doc_text(profile, "verdict"), doc_text(profile, "id"),
                                 text_format("%s (%s)", doc_text(profile, "title"), evidence_of(profile))));
    out_table(0, rows);
}

void show_profile(const json_t *document)
{
    struct table_row_list rows = {0};
    out_add_row(&rows, TEXTS("id", doc_text(document, "id")));
    DOC_EACH (entry, document, "entries")
        out_add_row(&rows,
                    TEXTS(doc_text(entry, "key"), text_format("%s%s%s", doc_text(entry, "value"),
                                                              doc_has(entry, "condition") ? " if " : "",
                                                              doc_text(entry, "condition"))));
    if (doc_has(document, "file"))
        out_add_row(&rows, TEXTS("file", doc_text(document, "file")));
    out_table(0, rows);
}

static const char *standing_of(const json_t *profile)
{
    if (doc_is(profile, "verdict", "bad"))
        return doc_flag(profile, "fits") ? "KNOWN BAD" : "avoid";
    return doc_flag(profile, "fits") ? "fits" : "differs";
}

static void add_each(struct table_row_list *rows, const char *label, struct text_list texts)
{
    FOR_EACH (text, texts)
        if (*text)
            out_add_row(rows, TEXTS(label, text));
}

static void show_in_full(const json_t *profile)
{
    struct table_row_list rows = {0};
    out_gap();
    out_line(2, "%s: %s", standing_of(profile), doc_text(profile, "id"));
    out_line(4, "%s%s", doc_text(profile, "title"),
             doc_is(profile, "status", "maintained") ? ""
                                                     : text_format(" (%s)", doc_text(profile, "status")));
    add_each(&rows, "symptom", TEXTS(doc_text(profile, "symptom")));
    add_each(&rows, "way out", TEXTS(doc_text(profile, "way_out")));
    add_each(&rows, "differs", doc_texts(profile, "needs"));
    add_each(&rows, "sets", TEXTS(text_join(doc_texts(profile, "variables"), " ")));
    add_each(&rows, "limit", doc_texts(profile, "limits"));
    add_each(&rows, "note", TEXTS(doc_text(profile, "note")));
    add_each(&rows, "evidence",
             TEXTS(text_format("%s, %s", evidence_of(profile), doc_text(profile, "date"))));
    add_each(&rows, "source", doc_texts(profile, "sources"));
    out_table(4, rows);
    show_advice(4, doc_list(profile, "steps"));
}

static void show_name(const json_t *target)
{
    out_heading(text_trim(text_format(
        "%s %s [%s]%s%s%s", doc_text(target, "address"), doc_text(target, "name"), doc_text(target, "pci_id"),
        doc_has(target, "family_name") ? ", " : "", doc_text(target, "family_name"),
        doc_flag(target, "family_inferred") ? " (inferred from its code name)" : "")));
}

static void show_target(const json_t *target)
{
    struct table_row_list rest = {0};
    size_t shown = 0;
    show_name(target);
    if (!doc_find(target, "profiles", "verdict", "good"))
        out_line(
            2, "No profile known.%s",
            doc_count(target, "likely_stacks")
                ? text_format(
                      " Its vendor's GPUs are usually served by: %s. That is no evidence about this one.",
                      text_join(doc_texts(target, "likely_stacks"), ", "))
                : "");
    DOC_EACH (profile, target, "profiles") {
        bool bad = doc_is(profile, "verdict", "bad");
        if (bad ? doc_flag(profile, "fits") : shown++ < PROFILES_IN_FULL)
            show_in_full(profile);
        else
            out_add_row(&rest, TEXTS(standing_of(profile), doc_text(profile, "id"),
                                     bad ? doc_text(profile, "title")
                                         : text_or(list_first(doc_texts(profile, "needs")), "")));
    }
    if (rest.count)
        out_gap();
    out_table(2, rest);
}

void show_matches(const json_t *document)
{
    out_line(0, "Profiles for %s%s%s, best first", doc_text(document, "distro"),
             doc_has(document, "kernel") ? ", Linux " : "", doc_text(document, "kernel"));
    DOC_EACH (gpu, document, "gpus") {
        const json_t *first = doc_find(document, "gpus", "pci_id", doc_text(gpu, "pci_id"));
        if (first == gpu || !json_equal(doc_get(first, "profiles"), doc_get(gpu, "profiles"))) {
            show_target(gpu);
        } else {
            show_name(gpu);
            out_line(2, "The same as for %s.", doc_text(first, "address"));
        }
    }
    if (!doc_count(document, "gpus"))
        show_target(doc_get(document, "cpu"));
}

void show_saved(const json_t *document)
{
    FOR_EACH (line, text_split(doc_text(document, "text"), "\n"))
        out_command(2, line);
    out_heading(text_format("%s %s. On a twin machine: sudo oclctl profile apply FILE",
                            doc_flag(document, "changed") ? "Saved as" : "Would be saved as",
                            doc_text(document, "file")));
}
