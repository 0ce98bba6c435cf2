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

/* The first line goes on from where the cursor is, at `column`. */
static void print_wrapped(FILE *stream, int column, int hang, const char *text)
{
    int room = width_of(stream) - (column > hang ? column : hang);
    struct list lines = text_wrap(escape_unprintable(text), (size_t)(room > NARROWEST ? room : NARROWEST));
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

void out_add_row(struct list *rows, struct list cells)
{
    list_add(rows, mem_copy(&cells, sizeof(cells)));
}

static void print_row(int indent, struct list cells, const int *widths)
{
    int column = indent;
    while (cells.count > 1 && !*(const char *)list_last(cells))
        cells.count--;
    begin_line(indent);
    for (size_t i = 0; i + 1 < cells.count; i++) {
        const char *cell = escape_unprintable(cells.items[i]);
        bool is_last_in_line = i + 2 == cells.count &&
                               column + widths[i] + GAP + NARROWEST > width_of(stdout) &&
                               column + widths[i] + GAP + text_width(list_last(cells)) > width_of(stdout);
        printf("%s%s%*s", cell, is_last_in_line ? "\n" : "",
               is_last_in_line ? indent + 2 * GAP : widths[i] + GAP - text_width(cell), "");
        column = is_last_in_line ? indent + 2 * GAP : column + widths[i] + GAP;
    }
    print_wrapped(stdout, column, column, list_last(cells));
}

void out_table(int indent, struct list rows)
{
    int widths[COLUMNS_MAX] = {0};
    FOR_EACH (const struct list, cells, rows) {
        for (size_t i = 0; i + 1 < cells->count; i++) {
            int width = text_width(escape_unprintable(cells->items[i]));
            widths[i] = width > widths[i] ? width : widths[i];
        }
    }
    FOR_EACH (const struct list, cells, rows)
        print_row(indent, *cells, widths);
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
