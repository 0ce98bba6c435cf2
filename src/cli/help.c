#include "cli/help.h"

#include "cli/arguments.h"
#include "cli/output.h"

static const char *option_text(const struct option_row *row)
{
    return text_format("%s--%s%s%s", row->letter ? text_format("-%c, ", row->letter) : "    ", row->name,
                       row->value ? " " : "", text_or(row->value, ""));
}

static void add_options(struct line_list *lines, const char *heading, const struct command *command)
{
    struct line_list rows = {0};
    for (const struct option_row *row = option_rows; row->name; row++)
        if (command ? command_takes(command, row->name) : row->common)
            add_cells(&rows, 2, TONE_PLAIN, TEXTS(option_text(row), row->summary));
    if (rows.count)
        add_heading(lines, heading);
    list_extend(lines, rows);
}

static void add_overview(struct line_list *lines)
{
    add_line(lines, 0, TONE_PLAIN, "Usage: oclctl [OPTION...] [COMMAND [ARGUMENT...]]");
    add_heading(lines,
                "Gets OpenCL working, and tries each change with a test kernel. With no command it opens a "
                "full-screen app.");
    add_heading(lines, "Commands:");
    for (const struct command *command = commands; command->name; command++)
        add_cells(lines, 2, TONE_PLAIN,
                  TEXTS(text_trim(text_format("%s %s", command->name, command->synopsis)), command->summary));
    add_options(lines, "Options:", NULL);
    add_heading(
        lines,
        "An ICD is named by its file (mesa.icd), its stack (rocm), an alias (mesa, pro) or its file's stem.");
    add_line(lines, 0, TONE_PLAIN,
             "Exit status: 0 done, 1 a check failed, 2 bad usage, 3 could not act, 4 a rollback failed.");
    add_heading(lines, "'oclctl COMMAND --help' gives an example. The manual is oclctl(1).");
}

static void add_usage(struct line_list *lines, const struct command *command)
{
    add_heading(lines,
                text_trim(text_format("Usage: oclctl %s [OPTION...] %s", command->name, command->synopsis)));
    add_line(lines, 2, TONE_PLAIN, "%s.", command->summary);
    add_command(lines, 2, text_format("Example: oclctl %s", command->example));
    add_options(lines, "Its own options:", command);
}

bool help_show(struct text_list words, struct error *error)
{
    const char *asked = text_format("%s ", text_join(words, " "));
    bool shown = false;
    struct line_list lines = {0};
    for (const struct command *command = commands; command->name && words.count; command++) {
        const char *name = text_format("%s ", command->name);
        if (text_starts(asked, name) || text_starts(name, asked)) {
            add_usage(&lines, command);
            shown = true;
        }
    }
    if (shown)
        add_options(&lines, "Common options:", NULL);
    else if (!words.count)
        add_overview(&lines);
    else
        command_take(&words, error);
    out_lines(lines);
    return !error->kind;
}
