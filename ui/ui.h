/* The screen's state. It holds documents from the operations, and what the user has selected and staged.
 * Each turn of the loop works in a pool of its own, so what must last longer goes through ui_keep. */
#pragma once

#include "ui/field.h"
#include "ui/worker.h"

enum screen_id {
    SCREEN_OVERVIEW,
    SCREEN_ICDS,
    SCREEN_PATHS,
    SCREEN_PROFILES,
    SCREEN_DOCTOR,
    SCREEN_HISTORY,
    SCREENS
};
enum page { PAGE_NONE, PAGE_HELP, PAGE_DETAILS, PAGE_CHANGE, PAGE_QUIT };
enum source { SOURCE_STATUS, SOURCE_MATCHES, SOURCE_PROFILES, SOURCE_HISTORY, SOURCE_PREVIEW, SOURCES };
enum phase { PHASE_PLANNING, PHASE_ASKING, PHASE_APPLYING, PHASE_DONE };

struct held_document {
    struct pool *pool;
    json_t *document; /* NULL until it is needed */
    const char *arguments;
};

struct cursor {
    const char *key; /* of the selected row, so that the selection outlives a reload */
    int index, top;
};

struct pending_change {
    enum phase phase;
    struct worker worker;
    struct text_list words; /* the same change as a command */
    bool takes_staged;
    const char *handed_over; /* a command for the user to run as root */
};

struct ui {
    const struct options *options;
    const char *program;
    struct pool *lasting;
    struct held_document held[SOURCES];
    struct worker doctor;
    struct pending_change change;
    struct json_list advice; /* from the changes made so far, as JSON objects */
    struct text_list staged; /* "ACTION=ARGUMENT", as `oclctl apply` takes them */

    enum screen_id screen;
    struct cursor cursors[SCREENS];
    enum page page;
    int page_top, list_width;
    size_t profile_target;
    int pressed; /* the key that is being handled */
    struct field field;
    const char *filter, *message;
    bool changed_variables; /* so the login that started the app is out of date */
    bool quit;
};

const char *ui_keep(struct ui *ui, const char *text);
PRINTF_LIKE(2) void ui_say(struct ui *ui, const char *format, ...);
void ui_open_page(struct ui *ui, enum page page);

/* These load no driver, and so are read in this process when they are first needed. */
json_t *ui_document(struct ui *ui, enum source source);
json_t *ui_preview(struct ui *ui, const char *request);
void ui_start_doctor(struct ui *ui);
/* Forgets every document, and starts the doctor again. */
void ui_reload(struct ui *ui);
/* NULL until the doctor has finished. */
json_t *ui_diagnosis(const struct ui *ui);
/* An ICD's result so far: a finished one, {step} while it runs, or NULL. */
json_t *ui_result(const struct ui *ui, const char *file);
bool ui_is_read_only(struct ui *ui);

/* The staged request about `argument` whose action is one of `actions`, or NULL. */
const char *ui_staged(const struct ui *ui, struct text_list actions, const char *argument);
/* Stages the request, or takes back the one that is staged. */
void ui_toggle_staged(struct ui *ui, const char *staged, const char *action, const char *argument);
