#include "cli/output.h"

#include "util/escape.h"
#include "util/mem.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { COLUMNS_MAX = 8, UNLIMITED = 1 << 20, NARROWEST = 20, GAP = 2 };

static bool wants_gap;
static int progress_shown;

static int width_of(FILE *stream)
{
    struct winsize size;
    long wanted = strtol(text_or(getenv("COLUMNS"), "0"), NULL, 10);
    if (wanted > 0 && wanted < UNLIMITED)
        return (int)wanted;
    return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : UNLIMITED;
}

void out_progress(const char *text)
{
    if (!isatty(STDERR_FILENO) || (!text && !progress_shown))
        return;
    fprintf(stderr, "\r%*s\r", progress_shown, "");
    progress_shown = text ? fprintf(stderr, "%.*s", width_of(stderr) - 1, escape_unprintable(text)) : 0;
}

/* A sentence that ends in ": sudo COMMAND" keeps the command in one piece, so that it can be copied. */
static struct text_list wrap(const char *text, size_t room)
{
    const char *command = strlen(text) > room ? strstr(text, ": sudo ") : NULL;
    if (!command)
        return text_wrap(text, room);
    struct text_list lines = text_wrap(mem_copy(text, (size_t)(++command - text)), room);
    list_add(&lines, text_format(" %s", command));
    return lines;
}

/* The first line goes on from where the cursor is, at `column`. */
static void print_wrapped(FILE *stream, int column, int hang, const char *text)
{
    int room = width_of(stream) - (column > hang ? column : hang);
    struct text_list lines = wrap(escape_unprintable(text), (size_t)(room > NARROWEST ? room : NARROWEST));
    fprintf(stream, "%s\n", text_join(lines, text_format("\n%*s", hang, "")));
}

static void begin_line(int indent)
{
    out_progress(NULL);
    wants_gap = true;
    printf("%*s", indent, "");
}

void out_line(int indent, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    begin_line(indent);
    print_wrapped(stdout, indent, indent, text_vformat(format, arguments));
    va_end(arguments);
}

void out_command(int indent, const char *command)
{
    begin_line(indent);
    puts(escape_unprintable(command));
}

void out_gap(void)
{
    if (wants_gap)
        out_command(0, "");
    wants_gap = false;
}

void out_heading(const char *text)
{
    out_gap();
    out_line(0, "%s", text);
}

void out_add_row(struct table_row_list *rows, struct text_list cells)
{
    list_add(rows, MAKE(table_row, cells));
}

/* With `stacked`, the last cell goes on a line of its own. */
static void print_row(int indent, struct text_list cells, const int *widths, bool stacked)
{
    int column = indent;
    for (; cells.count > 1 && !*list_last(cells); cells.count--)
        stacked = false;
    begin_line(indent);
    for (size_t i = 0; i + 1 < cells.count; i++) {
        const char *cell = escape_unprintable(cells.items[i]);
        bool ends_line = stacked && i + 2 == cells.count;
        column = ends_line ? indent + 2 * GAP : column + widths[i] + GAP;
        printf("%s%s%*s", cell, ends_line ? "\n" : "",
               ends_line ? column : widths[i] + GAP - text_width(cell), "");
    }
    print_wrapped(stdout, column, column, list_last(cells));
}

/* It would wrap into a thin strip, or has a path that fits only further left. */
static bool is_cramped(const char *cell, int indent, int column)
{
    int width = width_of(stdout);
    FOR_EACH (word, text_split(cell, " "))
        if (column + text_width(word) > width && indent + 2 * GAP + text_width(word) <= width)
            return true;
    return column + text_width(cell) > width && column > width / 2;
}

void out_table(int indent, struct table_row_list rows)
{
    int widths[COLUMNS_MAX] = {0}, last_column = indent;
    bool stacked = false;
    FOR_EACH (row, rows) {
        for (size_t i = 0; i + 1 < row->cells.count; i++) {
            int width = text_width(escape_unprintable(row->cells.items[i]));
            widths[i] = width > widths[i] ? width : widths[i];
        }
    }
    FOR_EACH_ROW (width, widths)
        last_column += *width ? *width + GAP : 0;
    FOR_EACH (row, rows)
        stacked |= is_cramped(escape_unprintable(list_last(row->cells)), indent, last_column);
    FOR_EACH (row, rows)
        print_row(indent, row->cells, widths, stacked);
}

void out_json(const json_t *document)
{
    out_progress(NULL);
    /* ASCII only, so that no byte of it is a control code to any terminal. DEL is the one that JSON leaves.
     */
    for (const char *text = json_dumps(document, JSON_INDENT(2) | JSON_ENSURE_ASCII); *text; text++) {
        if (*text == '\177')
            fputs("\\u007F", stdout);
        else
            putchar_unlocked(*text);
    }
    putchar('\n');
}

void out_complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    out_progress(NULL);
    fflush(stdout);
    print_wrapped(stderr, 0, 0, text_format("oclctl: %s", text_vformat(format, arguments)));
    va_end(arguments);
}
