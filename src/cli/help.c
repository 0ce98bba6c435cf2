#include "cli/help.h"

#include "cli/arguments.h"
#include "cli/output.h"

LIST_TYPE(command_list, const struct command);

static const char *option_text(const struct option_row *row)
{
    return text_format("%s--%s%s%s", row->letter ? text_format("-%c, ", row->letter) : "    ", row->name,
                       row->value ? " " : "", text_or(row->value, ""));
}

static bool is_common_to(const struct option_row *row, struct command_list shown)
{
    return LIST_ALL(command, shown, command_heeds(command, row->name)) && row->common;
}

static bool is_own(const struct option_row *row, struct command_list shown, const struct command *command)
{
    return row->common ? command_heeds(command, row->name) && !is_common_to(row, shown)
                       : command_takes(command, row->name);
}

/* Lists the options that all commands on the page share; or, given `command`, the options that it has
 * besides. */
static void add_options(struct line_list *lines, const char *heading, struct command_list shown,
                        const struct command *command)
{
    struct line_list rows = {0};
    for (const struct option_row *row = option_rows; row->name; row++)
        if (command ? is_own(row, shown, command) : is_common_to(row, shown))
            add_cells(&rows, 2, TONE_PLAIN, TEXTS(option_text(row), row->summary));
    if (rows.count)
        add_heading(lines, heading);
    list_extend(lines, rows);
}

static void add_commands(struct line_list *lines, enum command_group group)
{
    static const char *const headings[COMMAND_GROUPS] = {
        [GROUP_COMMON] = "Commands that most users need:",
        [GROUP_LOOK] = "Commands that inspect, test and measure:",
        [GROUP_CHANGE] = "Commands for single drivers, library paths and variables:",
        [GROUP_PROFILE] = "Commands for profiles, which are set-ups known to work or to fail:",
    };
    add_heading(lines, headings[group]);
    for (const struct command *command = commands; command->name; command++)
        if (command->group == group)
            add_cells(
                lines, 2, TONE_PLAIN,
                TEXTS(text_trim(text_format("%s %s", command->name, command->synopsis)), command->summary));
}

static void add_overview(struct line_list *lines)
{
    add_line(lines, 0, TONE_PLAIN, "Usage: oclctl [OPTION...] [COMMAND [ARGUMENT...]]");
    add_heading(lines, "Gets OpenCL working, and checks each change with a test kernel.");
    add_line(lines, 0, TONE_PLAIN, "With no command, it opens a full-screen app.");
    for (enum command_group group = 0; group < COMMAND_GROUPS; group++)
        add_commands(lines, group);
    add_options(lines, "Options:", (struct command_list){0}, NULL);
    add_heading(lines, "An ICD is an OpenCL driver. Name it by its file (pocl.icd, or just pocl), its stack "
                       "(rocm) or an alias (mesa, pro).");
    add_line(lines, 0, TONE_PLAIN,
             "Exit status: 0 done, 1 a check failed, 2 bad usage, 3 could not act, 4 a rollback failed.");
    add_heading(lines, "Not sure where to start? Run 'oclctl doctor'.");
    add_line(lines, 0, TONE_PLAIN,
             "'oclctl COMMAND --help' gives its options and an example. See also oclctl(1).");
}

static void add_usage(struct line_list *lines, const struct command *command)
{
    add_heading(lines,
                text_trim(text_format("Usage: oclctl %s [OPTION...] %s", command->name, command->synopsis)));
    add_line(lines, 2, TONE_PLAIN, "%s.", command->summary);
    add_command(lines, 2, text_format("Example: oclctl %s", command->example));
}

bool help_show(struct text_list words, struct error *error)
{
    const char *asked = text_format("%s ", text_join(words, " "));
    struct command_list shown = {0};
    struct line_list lines = {0};
    for (const struct command *command = commands; command->name && words.count; command++) {
        const char *name = text_format("%s ", command->name);
        list_add_if(&shown, text_starts(asked, name) || text_starts(name, asked), command);
    }
    FOR_EACH (command, shown) {
        add_usage(&lines, command);
        add_options(&lines, "Its own options:", shown, command);
    }
    if (shown.count)
        add_options(&lines, "Common options:", shown, NULL);
    else if (!words.count)
        add_overview(&lines);
    else
        command_take(&words, error);
    out_lines(lines);
    return !error->kind;
}
