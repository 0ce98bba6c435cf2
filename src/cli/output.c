#include "cli/output.h"

#include "util/escape.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { UNLIMITED = 1 << 20 };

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

static void print_lines(FILE *stream, struct line_list lines)
{
    out_progress(NULL);
    FOR_EACH (line, lay_out_lines(lines, width_of(stream)))
        fprintf(stream, "%*s%s\n", line->indent, "", list_first(line->cells));
}

void out_lines(struct line_list lines)
{
    print_lines(stdout, lines);
}

void out_json(const json_t *document)
{
    out_progress(NULL);
    puts(json_text(document));
}

void out_complain(const char *format, ...)
{
    struct line_list lines = {0};
    va_list arguments;
    va_start(arguments, format);
    add_line(&lines, 0, TONE_BAD, "oclctl: %s", text_vformat(format, arguments));
    va_end(arguments);
    fflush(stdout);
    print_lines(stderr, lines);
}
