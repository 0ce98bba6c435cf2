#include "change/remarks.h"

#include "machine/environment.h"
#include "machine/library.h"
#include "machine/packages.h"
#include "plan/step.h"
#include "profile/advice.h"
#include "util/files.h"
#include "util/mem.h"

enum { NAMES_SHOWN = 8 };

void remarks_add_moves(json_t *document, struct list moves)
{
    json_t *libraries = doc_new_array(document, "libraries");
    struct list sentences = {0}, gained = {0}, lost = {0};
    FOR_EACH (const struct library_move, move, moves) {
        json_t *item = doc_new_item(libraries);
        doc_set_text(item, "name", move->name);
        doc_set_text(item, "from", move->from);
        doc_set_text(item, "to", move->to);
        if (move->from && move->to)
            list_add(&sentences, text_format("%s moves from %s to %s", move->name, path_parent(move->from),
                                             path_parent(move->to)));
        else
            list_add(move->to ? &gained : &lost, move->name);
    }
    if (gained.count)
        list_add(&sentences, text_format("Programs gain %s", text_join_some(gained, NAMES_SHOWN)));
    if (lost.count)
        list_add(&sentences, text_format("Programs lose %s", text_join_some(lost, NAMES_SHOWN)));
    doc_set(document, "library_summary", doc_strings(sentences));
}

void remarks_on_steps(const struct machine *before, struct list steps, struct list *notes,
                      struct list *advice)
{
    FOR_EACH (const struct step, step, steps) {
        if (step->kind == STEP_SET || step->kind == STEP_UNSET)
            list_add_new_text(
                notes,
                "Variables apply from the next login. A systemd service needs its own Environment= line.");
        const struct icd *icd = icd_by_file(before->icds, step->subject);
        if (step->kind == STEP_DISABLE && icd && icd->enabled && icd->off_paths.count)
            list_add(notes,
                     text_format("%s had come back. The older copy that was off is now in the journal.",
                                 step->subject));
        if (step->kind == STEP_ENABLE)
            packages_advise_release(advice, notes, &before->tree,
                                    path_join(VENDORS_DIRECTORY, step->subject));
        if (step->kind == STEP_DISABLE)
            packages_advise_hold(advice, &before->tree, path_join(VENDORS_DIRECTORY, step->subject));
    }
}

struct list remarks_on_overrides(const struct machine *machine, struct list steps)
{
    struct list warnings = {0};
    FOR_EACH (const struct step, step, steps) {
        struct override override = step->kind == STEP_SET || step->kind == STEP_UNSET
                                       ? environment_override(&machine->tree, step->subject, step->value)
                                       : (struct override){0};
        list_add(&warnings, override.file ? override_text(override) : NULL);
    }
    return warnings;
}

const char *remarks_on_rehearsal(const struct survey *survey, struct list objections)
{
    if (!survey)
        return "This was not rehearsed.";
    if (objections.count)
        return text_format("The rehearsal failed: %s.", text_join_some(objections, 3));
    return result_working(survey->together).count ? "The rehearsal passed."
                                                  : "No device passed in the rehearsal.";
}

const char *remarks_on_test(const struct survey *survey)
{
    if (survey_passes(survey))
        return NULL;
    if (!result_working(survey->together).count)
        return "No OpenCL device works with this set-up. 'oclctl doctor' looks for the cause.";
    return "Not every ICD works with this set-up. 'oclctl doctor' looks for the cause.";
}

void remarks_on_nodes(const struct survey *survey, const struct view *view, struct list *advice)
{
    const struct machine *machine = survey->machine;
    struct list groups = {0}, working = survey_working(survey);
    FOR_EACH (const struct gpu, gpu, machine->gpus)
        if (gpu_wants_opencl(gpu) && (!working.count || devices_serve(working, gpu)))
            FOR_EACH (const char, node, view_blocked_nodes(view, &machine->tree, gpu))
                if (node_group(&machine->tree, node))
                    list_add_new_text(&groups, node_group(&machine->tree, node));
    if (groups.count)
        advise_group(advice, view->user, groups);
}

const char *remarks_on_result(const char *result, bool is_undo)
{
    static const struct {
        const char *result, *sentence;
    } sentences[] = {
        {"unchanged", "Nothing to change."},
        {"confirmed", "Confirmed. Undo takes it back."},
        {"forced", "Kept by force: the test kernel does not confirm it. Undo takes it back."},
        {"unconfirmed", "Written, and not confirmed: no device passes the test. Undo takes it back."},
        {"untested", "Written, and not tested. Undo takes it back."},
        {"dry-run", "This was a dry run. Nothing was written."},
        {"refused", "Refused. Nothing was written."},
        {"rolled-back", "Rolled back. Everything is as it was."},
        {"rollback-failed", "THE ROLLBACK FAILED. The change may be half made."},
    };
    if (is_undo && list_has_text(LIST_OF("confirmed", "unconfirmed", "untested"), result))
        return "Undone.";
    FOR_EACH_ROW (row, sentences)
        if (text_equal(row->result, result))
            return row->sentence;
    return result;
}
