#include "ui/offers.h"

#include <curses.h>
#include <string.h>

enum { OFFER_WIDTH = 29 }; /* so that the drivers' tables line up with one another */

static const char *assignment_of(const struct setting_doc *setting)
{
    return text_format("%s=%s", setting->name, setting->value);
}

/* The offers for what is typed. Part of a name narrows the list; "NAME=" keeps it whole, so the arrows go on.
 */
static struct setting_doc_list matching(struct ui *ui)
{
    const char *typed = text_trim(field_text(&ui->field));
    return LIST_WHERE(setting, ui_settings(ui)->settings,
                      strchr(typed, '=') || strcasestr(setting->name, typed));
}

static bool is_in_field(const struct ui *ui, const struct setting_doc *setting)
{
    return text_starts(field_text(&ui->field), text_format("%s=", setting->name));
}

struct line_list offers_lines(struct ui *ui)
{
    struct line_list lines = {0};
    const char *stack = NULL;
    add_line(&lines, 0, TONE_HEADING, "Set a variable for every login, in /etc/environment.");
    if (!matching(ui).count)
        add_line(&lines, 0, TONE_PLAIN, "Any variable of an OpenCL driver or loader can be typed.");
    FOR_EACH (setting, matching(ui)) {
        if (!text_equal(stack, setting->stack_name))
            add_heading(&lines, text_format("For %s", stack = setting->stack_name));
        bool chosen = is_in_field(ui, setting);
        add_cells(&lines, 0, chosen ? TONE_BAR : TONE_PLAIN,
                  TEXTS(text_format("%c %-*s", chosen ? '>' : ' ', OFFER_WIDTH, assignment_of(setting)),
                        setting->meaning));
    }
    return lines;
}

bool has_offers(struct ui *ui)
{
    return ui->field.offers_variables && matching(ui).count;
}

void do_take_offer(struct ui *ui)
{
    struct setting_doc_list offers = ui->pressed == K(UP) ? list_reversed(matching(ui)) : matching(ui);
    const struct setting_doc *next = list_first(offers);
    FOR_EACH (offer, offers)
        if (is_in_field(ui, offer) && offer_at[1])
            next = offer_at[1];
    field_set_text(&ui->field, assignment_of(next));
}
