/* The profiles for one GPU, best first. A search covers them all. */
#include "ui/screen.h"

static const json_t *chosen_target(struct ui *ui)
{
    const json_t *matches = ui_document(ui, SOURCE_MATCHES);
    struct json_list targets = doc_list(matches, "gpus");
    list_add(&targets, doc_get(matches, "cpu"));
    return targets.count ? targets.items[ui->profile_target % targets.count] : NULL;
}

static void add_profile_row(struct row_list *rows, const json_t *profile)
{
    bool bad = doc_is(profile, "verdict", "bad"), fits = doc_flag(profile, "fits");
    const char *standing = bad                         ? fits ? "BAD HERE" : "avoid"
                           : fits                      ? "fits"
                           : doc_get(profile, "needs") ? "differs"
                                                       : "other GPU";
    add_row(rows, ROW_PROFILE, doc_text(profile, "id"), profile,
            TEXTS(doc_text(profile, "title"), doc_text(profile, "evidence"), standing))
        ->tone = !fits ? TONE_PLAIN
                 : bad ? TONE_BAD
                       : TONE_GOOD;
}

static struct row_list profile_rows(struct ui *ui)
{
    const json_t *target = chosen_target(ui);
    struct row_list rows = {0};
    if (!doc_find(target, "profiles", "verdict", "good"))
        add_remark(&rows, "No profile known.");
    if (doc_count(target, "likely_stacks"))
        add_remark(&rows, text_format("Its vendor's usual stacks: %s",
                                      text_join(doc_texts(target, "likely_stacks"), ", ")));
    DOC_EACH (profile, target, "profiles")
        add_profile_row(&rows, profile);
    DOC_EACH (profile, ui->filter ? ui_document(ui, SOURCE_PROFILES) : NULL, "profiles")
        if (!doc_find(target, "profiles", "id", doc_text(profile, "id")))
            add_profile_row(&rows, profile);
    return rows;
}

static void add_comparison(const json_t *profile, struct line_list *lines)
{
    int aspect = 0, machine = text_width("This machine");
    DOC_EACH (line, profile, "comparison") {
        aspect =
            text_width(doc_text(line, "aspect")) > aspect ? text_width(doc_text(line, "aspect")) : aspect;
        machine =
            text_width(doc_text(line, "machine")) > machine ? text_width(doc_text(line, "machine")) : machine;
    }
    if (aspect)
        add_line(lines, 0, TONE_HEADING, "  %*s  %-*s  Profile", aspect, "", machine, "This machine");
    DOC_EACH (line, profile, "comparison")
        add_line(lines, 0, doc_flag(line, "differs") ? TONE_NOTICE : TONE_PLAIN, "%c %-*s  %-*s  %s",
                 doc_flag(line, "differs") ? '!' : ' ', aspect, doc_text(line, "aspect"), machine,
                 doc_text(line, "machine"), doc_text(line, "profile"));
}

static void add_each(struct line_list *lines, const char *label, struct text_list texts)
{
    FOR_EACH (text, texts)
        if (*text)
            add_line(lines, 0, TONE_PLAIN, "%s: %s", label, text);
}

void profile_details(struct ui *ui, const struct row *row, struct line_list *lines)
{
    (void)ui;
    const json_t *profile = row->item;
    add_each(lines, "Symptom", TEXTS(doc_text(profile, "symptom")));
    add_each(lines, "Way out", TEXTS(doc_text(profile, "way_out")));
    add_comparison(profile, lines);
    add_line(lines, 0, TONE_PLAIN, "Evidence: %s, %s%s, %s. The stack is %s.", doc_text(profile, "evidence"),
             doc_text(profile, "shown"), doc_flag(profile, "inferred") ? ", inferred" : "",
             doc_text(profile, "date"), doc_text(profile, "status"));
    add_each(lines, "Source", doc_texts(profile, "sources"));
    add_each(lines, "Limit", doc_texts(profile, "limits"));
    add_each(lines, "Note", TEXTS(doc_text(profile, "note")));
    add_each(lines, "For", TEXTS(text_join(doc_texts(profile, "gpus"), ", ")));
    add_line(lines, 0, TONE_PLAIN, "%s: %s", doc_text(profile, "id"), doc_text(profile, "title"));
    add_advice_lines(lines, doc_list(profile, "steps"));
}

static const char *profiles_headline(struct ui *ui)
{
    const json_t *target = chosen_target(ui);
    if (ui->filter)
        return "Searching every profile, by title, id, GPU family and distro.";
    return text_format("Best first for %s%s%s", doc_text(target, "name"),
                       doc_has(target, "family_name") ? ", " : "", doc_text(target, "family_name"));
}

const struct screen profiles_screen = {"Profiles", profiles_headline, profile_rows};
