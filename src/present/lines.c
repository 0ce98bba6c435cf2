#include "present/lines.h"

#include "util/escape.h"
#include "util/mem.h"

#include <string.h>

enum { COLUMNS_MAX = 8, NARROWEST = 20, GAP = 2 };

void add_line(struct line_list *lines, int indent, enum tone tone, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    list_add(lines, MAKE(line, LINE_TEXT, indent, tone, TEXTS(text_vformat(format, arguments))));
    va_end(arguments);
}

void add_command(struct line_list *lines, int indent, const char *command)
{
    list_add(lines, MAKE(line, LINE_COMMAND, indent, TONE_HEADING, TEXTS(command)));
}

void add_gap(struct line_list *lines)
{
    if (lines->count && lines->items[lines->count - 1]->kind != LINE_GAP)
        list_add(lines, MAKE(line, LINE_GAP, 0, TONE_PLAIN, TEXTS("")));
}

void add_cells(struct line_list *lines, int indent, enum tone tone, struct text_list cells)
{
    list_add(lines, MAKE(line, LINE_ROW, indent, tone, cells));
}

void add_heading(struct line_list *lines, const char *text)
{
    add_gap(lines);
    add_line(lines, 0, TONE_HEADING, "%s", text);
}

void add_lines(struct line_list *lines, int indent, enum tone tone, struct text_list texts)
{
    FOR_EACH (text, texts)
        add_line(lines, indent, tone, "%s", text);
}

/* A sentence that ends in ": sudo COMMAND" keeps the command in one piece, so that it can be copied. */
static struct text_list wrap(const char *text, size_t room)
{
    const char *command = strlen(text) > room ? strstr(text, ": sudo ") : NULL;
    if (!command)
        return text_wrap(text, room);
    struct text_list pieces = text_wrap(mem_copy(text, (size_t)(++command - text)), room);
    list_add(&pieces, text_format(" %s", command));
    return pieces;
}

/* `lead` fills the first line up to `column`, where every piece of the text starts. */
static void add_wrapped(struct line_list *out, const struct line *line, const char *lead, int column,
                        const char *text, int width)
{
    struct text_list pieces =
        wrap(escape_unprintable(text), (size_t)(width - column > NARROWEST ? width - column : NARROWEST));
    add_line(out, *lead ? line->indent : column, line->tone, "%s%s", lead, text_or(list_first(pieces), ""));
    add_lines(out, column, line->tone, list_tail(pieces, 1));
}

/* With `stacked`, the last cell goes on a line of its own. */
static void lay_out_row(struct line_list *out, const struct line *row, const int *widths, bool stacked,
                        int width)
{
    struct text_list cells = row->cells;
    const char *lead = "";
    for (; cells.count > 1 && !*list_last(cells); cells.count--)
        stacked = false;
    for (size_t i = 0; i + 1 < cells.count; i++) {
        const char *cell = escape_unprintable(cells.items[i]);
        lead = text_format("%s%s%*s", lead, cell,
                           stacked && i + 2 == cells.count ? 0 : widths[i] + GAP - text_width(cell), "");
    }
    if (stacked)
        add_line(out, row->indent, row->tone, "%s", lead);
    add_wrapped(out, row, stacked ? "" : lead, row->indent + (stacked ? 2 * GAP : text_width(lead)),
                list_last(cells), width);
}

/* Whether a last cell at `column` would wrap into a thin strip, or has a path that fits only further left. */
static bool is_cramped(const char *cell, int indent, int column, int width)
{
    FOR_EACH (word, text_split(cell, " "))
        if (column + text_width(word) > width && indent + 2 * GAP + text_width(word) <= width)
            return true;
    return column + text_width(cell) > width && column > width / 2;
}

static void lay_out_table(struct line_list *out, struct line_list rows, int width)
{
    int widths[COLUMNS_MAX] = {0}, last_column = 0;
    bool stacked = false;
    FOR_EACH (row, rows) {
        for (size_t i = 0; i + 1 < row->cells.count; i++) {
            int own = text_width(escape_unprintable(row->cells.items[i]));
            widths[i] = own > widths[i] ? own : widths[i];
        }
    }
    FOR_EACH_ROW (column, widths)
        last_column += *column ? *column + GAP : 0;
    FOR_EACH (row, rows)
        stacked |= is_cramped(escape_unprintable(list_last(row->cells)), row->indent,
                              row->indent + last_column, width);
    FOR_EACH (row, rows)
        lay_out_row(out, row, widths, stacked, width);
}

struct line_list lay_out_lines(struct line_list lines, int width)
{
    struct line_list out = {0}, table = {0};
    FOR_EACH (line, lines) {
        const struct line *next = line_at[1];
        if (line->kind == LINE_TEXT)
            add_wrapped(&out, line, "", line->indent, list_first(line->cells), width);
        else if (line->kind == LINE_COMMAND || line->kind == LINE_GAP)
            add_line(&out, line->indent, line->tone, "%s", escape_unprintable(list_first(line->cells)));
        else
            list_add(line->kind == LINE_STRIP ? &out : &table, line);
        if (line->kind == LINE_ITEM || !next || next->kind != LINE_ROW || next->indent != line->indent) {
            lay_out_table(&out, table, width);
            table = (struct line_list){0};
        }
    }
    return out;
}
