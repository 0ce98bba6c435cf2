#include "ui/panes.h"

#include "ui/strip.h"

enum { GAP = 2, FIRST_COLUMN_LEAST = 26 };

/* Where the middle and the last cell start. */
struct columns {
    int middle, last;
};

static int larger(int a, int b)
{
    return a > b ? a : b;
}

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

static int cell_width(const struct row *row, size_t index)
{
    return text_width(terminal_safe(row->cells.items[index])) + (index ? 0 : row->indent + ROW_MARGIN);
}

/* The last cell, which tells the state, keeps its room. The first gives way, and then the middle one goes. */
static struct columns columns_for(struct row_list rows, size_t cells, int width)
{
    int first = 0, middle = 0, last = 0;
    FOR_EACH (row, rows) {
        if (row->cells.count != cells)
            continue;
        first = larger(first, cell_width(row, 0) + GAP);
        middle = cells > 2 && cell_width(row, 1) ? larger(middle, cell_width(row, 1) + GAP) : middle;
        last = larger(last, cell_width(row, cells - 1));
    }
    int room = width - smaller(last, width / 2);
    if (room - middle < smaller(first, larger(FIRST_COLUMN_LEAST, width / 2)))
        middle = 0;
    first = smaller(first, room - middle);
    return (struct columns){first, first + middle};
}

static void draw_row(struct area area, const struct row *row, struct columns columns, bool selected)
{
    __auto_type put = selected ? terminal_put_selected : terminal_put;
    bool spans = row->cells.count == 1, is_heading = row->tone == TONE_HEADING;
    int start = ROW_MARGIN + row->indent;
    put(area.y, area.x, area.width, spans && selected ? row->tone : TONE_PLAIN, selected ? ">" : "");
    put(area.y, area.x + start, (spans ? area.width : columns.middle - GAP) - start,
        spans                                ? row->tone
        : is_heading || row->kind == ROW_GPU ? TONE_HEADING
                                             : TONE_PLAIN,
        list_first(row->cells));
    if (row->cells.count > 2)
        put(area.y, area.x + columns.middle, columns.last - columns.middle - GAP,
            is_heading ? TONE_HEADING : TONE_PLAIN, row->cells.items[1]);
    if (!spans)
        put(area.y, area.x + columns.last, area.width - columns.last, row->tone, list_last(row->cells));
}

static void scroll_to_cursor(struct cursor *cursor, int count, int height)
{
    /* One row of context, so that a heading shows above its first row. */
    int context = height > 3 ? 1 : 0;
    cursor->top = smaller(cursor->top, cursor->index - context);
    cursor->top = larger(cursor->top, cursor->index + context + 1 - height);
    cursor->top = larger(0, smaller(cursor->top, count - height));
}

void pane_rows(struct area area, struct row_list rows, struct cursor *cursor)
{
    struct columns of_two = columns_for(rows, 2, area.width), of_three = columns_for(rows, 3, area.width);
    scroll_to_cursor(cursor, (int)rows.count, area.height);
    for (int i = 0; i < area.height && cursor->top + i < (int)rows.count; i++) {
        const struct row *row = rows.items[cursor->top + i];
        draw_row((struct area){area.y + i, area.x, 1, area.width}, row,
                 row->cells.count == 2 ? of_two : of_three, cursor->top + i == cursor->index);
    }
}

struct line_list pane_wrap(struct line_list lines, int width)
{
    struct line_list wrapped = {0};
    FOR_EACH (line, lay_out_lines(lines, width)) {
        if (line->kind == LINE_STRIP)
            list_add(&wrapped, line);
        else
            add_lines(&wrapped, line->indent, line->tone,
                      terminal_wrap(list_first(line->cells), width - line->indent));
    }
    return wrapped;
}

static const char *words_of(const char *text)
{
    return text_join(text_split(text, " .:"), " ");
}

struct line_list pane_without_repeats(struct line_list lines, struct area drawn)
{
    struct text_list rows = {0};
    struct line_list kept = {0};
    for (int i = 0; i < drawn.height; i++)
        list_add_maybe(&rows, terminal_text_at(drawn.y + i, drawn.x, drawn.width));
    const char *shown = text_format(" %s ", words_of(text_join(rows, " ")));
    FOR_EACH (line, lines) {
        if (line->kind == LINE_GAP)
            add_gap(&kept);
        else if (line->kind != LINE_TEXT || line->indent ||
                 !text_contains(shown, text_format(" %s ", words_of(terminal_safe(list_first(line->cells))))))
            list_add(&kept, line);
    }
    return kept;
}

void pane_lines(struct area area, struct line_list lines, int *top, const char *more)
{
    lines = pane_wrap(lines, area.width);
    *top = larger(0, smaller(*top, (int)lines.count - area.height));
    for (int i = 0; i < area.height && *top + i < (int)lines.count; i++) {
        const struct line *line = lines.items[*top + i];
        if (more && i && i == area.height - 1 && *top + area.height < (int)lines.count)
            terminal_put(area.y + i, area.x, area.width, TONE_PLAIN, more);
        else if (line->kind == LINE_STRIP)
            strip_draw(line, area.y + i, area.x, area.width);
        else
            terminal_put(area.y + i, area.x + line->indent, area.width - line->indent, line->tone,
                         list_first(line->cells));
    }
}
