#include "cli/help.h"

#include "cli/arguments.h"

static const char *option_text(const struct option_row *row)
{
    return text_format("%s--%s%s%s", row->letter ? text_format("-%c, ", row->letter) : "    ", row->name,
                       row->value ? " " : "", text_or(row->value, ""));
}

static void show_options(const char *heading, const struct command *command)
{
    struct table_row_list rows = {0};
    for (const struct option_row *row = option_rows; row->name; row++)
        if (command ? command_takes(command, row->name) : row->common)
            out_add_row(&rows, TEXTS(option_text(row), row->summary));
    if (rows.count)
        out_heading(heading);
    out_table(2, rows);
}

static void show_overview(void)
{
    struct table_row_list rows = {0};
    out_line(0, "Usage: oclctl [OPTION...] [COMMAND [ARGUMENT...]]");
    out_heading("Gets OpenCL working, and tries each change with a test kernel. With no command it opens a "
                "full-screen app.");
    for (const struct command *command = commands; command->name; command++)
        out_add_row(&rows, TEXTS(text_trim(text_format("%s %s", command->name, command->synopsis)),
                                 command->summary));
    out_heading("Commands:");
    out_table(2, rows);
    show_options("Options:", NULL);
    out_heading(
        "An ICD is named by its file (mesa.icd), its stack (rocm), an alias (mesa, pro) or its file's stem.");
    out_line(0, "Exit status: 0 done, 1 a check failed, 2 bad usage, 3 could not act, 4 a rollback failed.");
    out_heading("'oclctl COMMAND --help' gives an example. The manual is oclctl(1).");
}

static void show_command(const struct command *command)
{
    out_heading(text_trim(text_format("Usage: oclctl %s [OPTION...] %s", command->name, command->synopsis)));
    out_line(2, "%s.", command->summary);
    out_command(2, text_format("Example: oclctl %s", command->example));
    show_options("Its own options:", command);
}

bool help_show(struct text_list words, struct error *error)
{
    const char *asked = text_format("%s ", text_join(words, " "));
    bool shown = false;
    for (const struct command *command = commands; command->name && words.count; command++) {
        const char *name = text_format("%s ", command->name);
        if (text_starts(asked, name) || text_starts(name, asked)) {
            show_command(command);
            shown = true;
        }
    }
    if (shown)
        show_options("Common options:", NULL);
    else if (!words.count)
        show_overview();
    else
        command_take(&words, error);
    return !error->kind;
}
