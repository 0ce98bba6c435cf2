/* The screen's state. It holds documents from the operations, and what the user has selected and staged.
 * Each turn of the loop works in a pool of its own, so what must last longer goes through ui_keep. */
#pragma once

#include "document/settings.h"
#include "ui/field.h"
#include "ui/worker.h"

/* The screens, in the order of their digit keys. */
enum screen_id {
    SCREEN_OVERVIEW,
    SCREEN_ICDS,
    SCREEN_PATHS,
    SCREEN_PROFILES,
    SCREEN_DOCTOR,
    SCREEN_HISTORY,
    SCREEN_PROGRAMS,
    SCREENS
};
/* What covers the list, if anything. */
enum page { PAGE_NONE, PAGE_HELP, PAGE_DETAILS, PAGE_CHANGE, PAGE_COMPARE, PAGE_QUIT };
/* The documents that the app holds. */
enum source {
    SOURCE_STATUS,
    SOURCE_MATCHES,
    SOURCE_PROFILES,
    SOURCE_HISTORY,
    SOURCE_SETTINGS,
    SOURCE_PREVIEW,
    SOURCES
};
/* How far a change has come. */
enum phase { PHASE_PLANNING, PHASE_ASKING, PHASE_APPLYING, PHASE_DONE };

/* What has happened since the drivers were measured. Only `use` leaves the figures standing. */
enum speeds_age { SPEEDS_FRESH, SPEEDS_BEFORE_USE, SPEEDS_DROPPED };

/* An operation's answer, kept until a reload. */
struct held_document {
    struct pool *pool;
    json_t *json;         /* NULL until it is needed */
    const void *document; /* the same, read as its source's type */
    const char *arguments;
};

/* A screen's selected row, and its first visible one. */
struct cursor {
    const char *key; /* of the selected row, so that the selection outlives a reload */
    int index, top;
};

/* The change that is under way, or the last one. */
struct pending_change {
    enum phase phase;
    struct worker worker;
    struct text_list words; /* the same change as a command */
    bool takes_staged;
    bool keeps_speeds;   /* it brings only what `bench` has assumed */
    const char *refusal; /* why turning ICDs on was refused, where this is the `use` offered in its place */
    const json_t *answered;  /* the last question that got a yes; `setup` may have another */
    const char *handed_over; /* a command for the user to run as root */
};

/* There is one, made by app_run. */
struct ui {
    const struct options *options;
    const char *program;
    struct pool *lasting;
    struct held_document held[SOURCES];
    struct worker doctor, bench;
    struct worker devices, diff; /* these follow the doctor */
    struct pending_change change;
    struct advice_doc_list advice; /* from the changes made so far */
    struct text_list staged;       /* "ACTION=ARGUMENT", as `oclctl apply` takes them */

    enum screen_id screen;
    struct cursor cursors[SCREENS];
    enum page page;
    int page_top, list_width;
    int visible_rows; /* of the list or page, in the last frame */
    bool has_drawn, shows_side;
    bool hides_details; /* the last frame had no room for all that is known of the selected row */
    size_t profile_target;
    int pressed; /* the key that is being handled */
    const struct row
        *row; /* the selected one, while a key is handled or the footer is drawn; NULL if no row is */
    struct field field;
    const char *filter, *message;
    bool changed_variables; /* so the login that started the app is out of date */
    enum speeds_age speeds_age;
    bool quit;
};

/* A copy that lasts until the app ends. */
const char *ui_keep(struct ui *ui, const char *text);
/* Shows a message until the next key. */
PRINTF_LIKE(2) void ui_say(struct ui *ui, const char *format, ...);
/* Covers the list with a page, from its top. PAGE_NONE goes back to the list. */
void ui_open_page(struct ui *ui, enum page page);

/* These load no driver, and so are read in this process when they are first needed. */
const struct status_doc *ui_status(struct ui *ui);
const struct answer_doc *ui_status_answer(struct ui *ui);
const struct matches_doc *ui_matches(struct ui *ui);
const struct profiles_doc *ui_profiles(struct ui *ui);
const struct history_doc *ui_history(struct ui *ui);
const struct settings_doc *ui_settings(struct ui *ui);
/* What one staged request would do: an answer with a libraries_doc. */
json_t *ui_preview(struct ui *ui, const char *request);
/* Starts the next worker that is wanted, unless one is busy: probes could crowd each other off a GPU. */
void ui_start_what_is_due(struct ui *ui);
/* Makes way for a change or a benchmark. What it stops is due again afterwards. */
void ui_stop_probing(struct ui *ui);
/* Forgets every document but the benchmark's, so that the doctor is due again. */
void ui_reload(struct ui *ui);
/* Forgets the benchmark, whose figures may no longer hold. */
void ui_drop_speeds(struct ui *ui);
/* These are empty until their workers have finished. */
const struct devices_doc *ui_devices(const struct ui *ui);
const struct bench_doc *ui_speeds(const struct ui *ui);
const struct diff_doc *ui_diff(const struct ui *ui);
/* The doctor's answer. Its `found` is absent until the doctor has finished. */
const struct doctor_doc *ui_diagnosis(const struct ui *ui);
/* An ICD's result. Absent until its test has ended. */
const struct result_doc *ui_result(const struct ui *ui, const char *file);
/* Whether the app shows a report, and not this machine. */
bool ui_is_read_only(struct ui *ui);

/* The staged request about `argument` whose action is one of `actions`, or NULL. */
const char *ui_staged(const struct ui *ui, struct text_list actions, const char *argument);
/* Drops the staged switches of ICDs that another change has made meanwhile. */
void ui_drop_staged_if_done(struct ui *ui);
/* Stages the request, or takes back the one that is staged. */
void ui_toggle_staged(struct ui *ui, const char *staged, const char *action, const char *argument);
