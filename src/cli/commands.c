#include "cli/commands.h"

#include "util/mem.h"

#include <string.h>

// clang-format off
const struct command commands[] = {
    {"status", "", 0, 0, op_status, show_status, "",
     "Show GPUs, ICDs, library paths, the loader and variables", "status --json"},
    {"test", "[ICD...]", 0, MANY, op_test, show_test, "",
     "Run the test kernel on each ICD alone, and on all together", "test rusticl"},
    {"doctor", "", 0, 0, op_doctor, show_doctor, "",
     "Name each problem's cause and remedy", "doctor --user render-farm"},
    {"fix", "[FINDING...]", 0, MANY, op_fix, show_fix, "",
     "Repair the errors that can be repaired, or these findings", "fix --yes"},
    {"use", "ICD...", 1, MANY, op_use, show_change, "only",
     "Turn these on with what they need, and their rivals off", "use pro"},
    {"enable", "ICD...", 1, MANY, op_enable, show_change, "",
     "Turn ICDs on", "enable rusticl.icd"},
    {"disable", "ICD...", 1, MANY, op_disable, show_change, "",
     "Turn ICDs off", "disable clover"},
    {"add", "LIBRARY", 1, 1, op_add, show_change, "name",
     "Register a driver library", "add libnvidia-opencl.so.1"},
    {"run", "ICD... -- COMMAND...", 0, MANY, op_run, NULL, "",
     "Run one program with only these ICDs", "run pocl -- clinfo -l"},
    {"path list", "", 0, 0, op_path_list, show_paths, "",
     "List the library directories", "path list"},
    {"path add", "DIR...", 1, MANY, op_path_add, show_change, "",
     "Put directories on the library path", "path add /opt/rocm/lib"},
    {"path enable", "DIR...", 1, MANY, op_path_enable, show_change, "",
     "Turn listed directories on", "path enable /opt/rocm/lib"},
    {"path disable", "DIR...", 1, MANY, op_path_disable, show_change, "",
     "Turn directories off", "path disable /opt/old-sdk/lib"},
    {"path remove", "DIR...", 1, MANY, op_path_remove, show_change, "",
     "Take directories off the list", "path remove /opt/rocm/lib"},
    {"env list", "", 0, 0, op_env_list, show_variables, "",
     "List the driver and loader variables", "env list"},
    {"env set", "NAME=VALUE...", 1, MANY, op_env_set, show_change, "",
     "Set variables in /etc/environment", "env set RUSTICL_ENABLE=radeonsi"},
    {"env unset", "NAME...", 1, MANY, op_env_unset, show_change, "",
     "Remove variables from /etc/environment", "env unset OCL_ICD_VENDORS"},
    {"apply", "ACTION=ARG...", 1, MANY, op_apply, show_change, "",
     "Make several of the changes above as one", "apply disable=clover enable=rocm path-add=/opt/rocm/lib"},
    {"profile match", "", 0, 0, op_profile_match, show_matches, "gpu distro kernel",
     "Rank the known set-ups for each GPU", "profile match --gpu 1002:67df --distro ubuntu:24.04"},
    {"profile list", "", 0, 0, op_profile_list, show_profiles, "",
     "List every profile", "profile list"},
    {"profile show", "ID", 1, 1, op_profile_show, show_profile, "",
     "Show one profile with its evidence", "profile show rusticl-gcn1"},
    {"profile apply", "ID|FILE", 1, 1, op_profile_apply, show_change, "only",
     "Set a profile's ICDs, paths and variables", "profile apply ./twin.ini --yes"},
    {"profile save", "ID", 1, 1, op_profile_save, show_saved, "",
     "Record this set-up as a profile, if the kernel passes", "profile save my-workstation"},
    {"history", "", 0, 0, op_history, show_history, "",
     "List the changes made, newest first", "history"},
    {"undo", "", 0, 0, op_undo, show_change, "",
     "Take back the last change", "undo --dry-run"},
    {"report", "", 0, 0, op_report, out_json, "markdown",
     "Print all that is seen and tested, without names, to share", "report >machine.json"},
    {0},
};
// clang-format on

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t edit_distance(const char *a, const char *b)
{
    size_t length = strlen(b), *row = mem_alloc(sizeof(size_t) * (length + 1));
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t best = smaller(diagonal + (*a != b[j - 1]), 1 + smaller(row[j], row[j - 1]));
            diagonal = row[j];
            row[j] = best;
        }
    }
    return row[length];
}

const char *suggestion(const char *typed, struct list known)
{
    const char *best = NULL;
    size_t least = 3;
    FOR_EACH (const char, word, known) {
        size_t distance = *typed && text_starts(word, typed) ? 1 : edit_distance(text_lower(typed), word);
        if (distance < least) {
            least = distance;
            best = word;
        }
    }
    return best ? text_format(" Did you mean '%s'?", best) : "";
}

static void fail_unknown(const char *first, const char *second, struct error *error)
{
    struct list firsts = {0}, seconds = {0};
    for (const struct command *command = commands; command->name; command++) {
        list_add_new_text(&firsts, text_before(command->name, " "));
        if (text_equal(text_before(command->name, " "), first))
            list_add(&seconds, text_after(command->name, " "));
    }
    if (seconds.count)
        fail(error, ERROR_USAGE, "'%s' takes one of: %s.%s", first, text_join(seconds, ", "),
             second ? suggestion(second, seconds) : "");
    else
        fail(error, ERROR_USAGE, "there is no command '%s'.%s See 'oclctl --help'.", first,
             suggestion(first, firsts));
}

const struct command *command_take(struct list *words, struct error *error)
{
    const char *first = text_or(list_first(*words), words->count ? "" : "status"),
               *second = list_first(list_tail(*words, 1));
    for (const struct command *command = commands; command->name; command++) {
        const char *rest = text_after(command->name, " ");
        if (text_equal(text_before(command->name, " "), first) && (!rest || text_equal(rest, second))) {
            *words = list_tail(*words, rest ? 2 : 1);
            return command;
        }
    }
    fail_unknown(first, second, error);
    return NULL;
}
