#include "ui/strip.h"

#include "ui/terminal.h"
#include "util/mem.h"

#include <langinfo.h>

struct cell {
    int width;
    enum tone tone;
    const char *text;
};
LIST_TYPE(cell_list, const struct cell);

struct strip {
    struct line line; /* first, so that a list of lines can hold it */
    struct cell_list cells;
};

struct strip *add_strip(struct line_list *lines)
{
    struct strip *strip = MAKE(strip, .line = {.kind = LINE_STRIP});
    list_add(lines, &strip->line);
    return strip;
}

void strip_add(struct strip *strip, int width, enum tone tone, const char *text)
{
    list_add(&strip->cells, MAKE(cell, width, tone, text));
}

void strip_add_bar(struct strip *strip, int width, enum tone tone, double share)
{
    /* A black square, which the fonts of the Linux console have too. */
    const char *mark = text_equal(nl_langinfo(CODESET), "UTF-8") ? "\xe2\x96\xa0" : "#";
    struct text_list marks = TEXTS(share > 0 ? mark : NULL);
    while ((int)marks.count < width && (double)marks.count + 0.5 <= share * width)
        list_add_maybe(&marks, mark);
    strip_add(strip, width, tone, text_join(marks, ""));
}

void strip_draw(const struct line *line, int y, int x, int width)
{
    int end = x + width;
    FOR_EACH (cell, ((const struct strip *)line)->cells) {
        terminal_put(y, x, cell->width < end - x ? cell->width : end - x, cell->tone, cell->text);
        x += cell->width;
    }
}
