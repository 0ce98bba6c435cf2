#include "watch/comparison.h"

#include "watch/hindrance.h"
#include "watch/software.h"
#include "watch/way_back.h"

#include <time.h>

enum { LOST_NAMED_MAX = 3 };

static const struct state_doc *now_in_full(struct comparison *comparison)
{
    if (!*comparison->now->stamp)
        software_read(comparison->now, comparison->test->machine, comparison->best.state);
    return state_copy(comparison->now);
}

struct shift_list comparison_shifts(struct comparison *comparison)
{
    const struct state_doc *before = comparison->best.state;
    return LIST_IF(!before->absent, shifts_between(before, now_in_full(comparison), comparison->lost));
}

const struct gpu *comparison_gpu_of(const struct comparison *comparison, const struct good_device_doc *device)
{
    const struct state_doc *before = comparison->best.state;
    const struct known_gpu_doc *gpu =
        state_same_gpu(before, DOC_FIND(before->gpus, address, device->gpu), comparison->now);
    return gpu ? DOC_FIND(comparison->test->machine->gpus, address, gpu->address) : NULL;
}

static bool is_closed_as_before(const struct comparison *comparison, const struct gpu *gpu)
{
    struct text_list blocked = view_blocked_nodes(comparison->view, &comparison->test->machine->tree, gpu);
    FOR_EACH (node, blocked) {
        const struct fact_doc *before = fact_find(comparison->best.state->settings, FACT_NODE, node);
        const struct fact_doc *now = fact_find(comparison->now->settings, FACT_NODE, node);
        if (before && now && text_equal(before->value, now->value))
            return true;
    }
    return false;
}

/* Root's record serves several accounts, and one that never had a device has not lost it. */
static bool was_only_for_others(const struct comparison *comparison, const struct good_device_doc *device,
                                const struct gpu *gpu)
{
    const struct probe_result *alone = test_result_of(comparison->test, device->icd);
    return !list_has_text(device->uids, text_format("%u", comparison->view->uid)) &&
           ((alone && alone->withheld) || (gpu && is_closed_as_before(comparison, gpu)));
}

/* NULL if the device is lost. */
static const char *why_untested(struct comparison *comparison, const struct good_device_doc *device)
{
    const struct gpu *gpu = comparison_gpu_of(comparison, device);
    if (was_only_for_others(comparison, device, gpu))
        return text_format("%s has worked only for other accounts.", good_device_label(device));
    /* A GPU that nothing opens falls asleep, so after a change that may be the sign of a broken driver. */
    if (gpu && gpu_only_sleeps(comparison->test, gpu) &&
        !shifts_concern(comparison->best.state, now_in_full(comparison), device))
        return text_format("%s is asleep, and was not tested.", gpu_label(gpu));
    return gpu ? gpu_busy_text(comparison->test, gpu) : NULL;
}

struct comparison *compare_with_record(const struct test *test, const struct view *view)
{
    struct comparison *comparison =
        MAKE(comparison, test, view, stored_read_own(), .now = state_of_test(test, view));
    comparison->best = stored_read_best(view, comparison->own);
    FOR_EACH (device, state_devices_missing(comparison->best.state, comparison->now)) {
        const char *note = why_untested(comparison, device);
        list_add(note ? &comparison->untested : &comparison->lost, device);
        if (note)
            list_add_new_text(&comparison->notes, note);
    }
    FOR_EACH (gpu,
              LIST_IF(!comparison->lost.count, state_gpus_vanished(comparison->best.state, comparison->now)))
        list_add(&comparison->notes,
                 text_format("%s has vanished from the bus. If this is as it should be: oclctl diff --accept",
                             known_gpu_label(gpu)));
    return comparison;
}

struct text_list device_labels(struct good_device_doc_list devices)
{
    struct text_list labels = {0};
    FOR_EACH (device, devices)
        list_add(&labels, good_device_label(device));
    return labels;
}

static const char *time_as(const char *format, struct tm *(*split)(const time_t *, struct tm *),
                           long long milliseconds)
{
    char text[64];
    struct tm parts;
    return split(&(time_t){(time_t)(milliseconds / 1000)}, &parts)
               ? text_trim(mem_copy(text, strftime(text, sizeof(text), format, &parts)))
               : "";
}

/* "3 May", with the year unless it is this one. */
static const char *day_of(long long time)
{
    bool this_year = text_equal(time_as("%Y", localtime_r, time), time_as("%Y", localtime_r, stored_now()));
    return time_as(this_year ? "%e %B" : "%e %B %Y", localtime_r, time);
}

static const char *summary_of(const struct comparison *comparison, size_t changes)
{
    const char *day = day_of(comparison->best.time);
    if (comparison->best.state->absent)
        return "No working state has been recorded yet. A passing 'oclctl test' records one.";
    if (comparison->lost.count)
        return text_format("%s worked on %s, and %s not now.",
                           text_join_some(device_labels(comparison->lost), LOST_NAMED_MAX), day,
                           comparison->lost.count == 1 ? "does" : "do");
    if (!comparison->best.state->devices.count)
        return text_format("No device worked on %s, when the state was recorded.", day);
    return text_format("%s since it last worked, on %s.",
                       changes ? "No device has been lost" : "Nothing has changed", day);
}

struct diff_doc *comparison_describe(struct comparison *comparison)
{
    const struct stored *best = &comparison->best;
    struct difference_doc_list changes =
        way_back_describe(comparison->test->machine, comparison_shifts(comparison));
    return MAKE(diff_doc, .summary = summary_of(comparison, changes.count),
                .since = best->state->absent ? NULL : time_as("%FT%TZ", gmtime_r, best->time),
                .record = best->state->absent ? NULL : best->path, .lost = device_labels(comparison->lost),
                .notes = comparison->notes, .changes = changes);
}
