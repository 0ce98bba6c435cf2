/* A screen turns documents into rows. It draws nothing and handles no key. */
#pragma once

#include "ui/terminal.h"
#include "ui/ui.h"

#define ADVICE_HEADING "To do by hand (printed again when you quit)"

enum row_kind {
    ROW_TEXT,
    ROW_GPU,
    ROW_ICD,
    ROW_DRIVER,
    ROW_PATH,
    ROW_VARIABLE,
    ROW_STAGED,
    ROW_PROFILE,
    ROW_FINDING,
    ROW_ADVICE,
    ROW_ENTRY,
    ROW_KINDS
};

enum { ROW_MARGIN = 2 }; /* room for the cursor's mark */

struct row {
    enum row_kind kind; /* ROW_TEXT cannot be selected */
    const char *key;
    const json_t *item;
    struct text_list
        cells;      /* one spans the list; three line up, and the middle one goes first when room is short */
    enum tone tone; /* of the last cell */
    int indent;
    bool wraps; /* its one cell goes on in the rows below */
};
LIST_TYPE(row_list, struct row);

/* A paragraph of the details or of a page. */
struct line {
    int indent;
    enum tone tone;
    const char *text;
};
LIST_TYPE(line_list, const struct line);

struct screen {
    const char *title;
    const char *(*headline)(struct ui *ui);
    struct row_list (*rows)(struct ui *ui);
};

extern const struct screen overview_screen, icds_screen, paths_screen, profiles_screen, doctor_screen,
    history_screen;
extern const struct screen *const screens[SCREENS];

struct row *add_row(struct row_list *rows, enum row_kind kind, const char *key, const json_t *item,
                    struct text_list cells);
/* After a blank row, unless it is the first. */
void add_heading(struct row_list *rows, const char *text);
void add_remark(struct row_list *rows, const char *text);
PRINTF_LIKE(4) void add_line(struct line_list *lines, int indent, enum tone tone, const char *format, ...);
/* "[x] ", with a star once a change to it is staged. */
const char *checkbox(bool is_on, bool is_staged);

/* The present screen's rows that pass the filter. It also settles the cursor on one of them. */
struct row_list screen_rows(struct ui *ui);
const struct row *screen_selection(struct ui *ui);
void screen_move(struct ui *ui, int distance);
struct line_list screen_details(struct ui *ui, const struct row *row);

/* Rows that appear on several screens. `gpu` is an address, or NULL. */
struct row *add_icd_row(struct row_list *rows, struct ui *ui, const json_t *icd, const char *gpu);
void add_finding_row(struct row_list *rows, const json_t *finding);
void add_advice_rows(struct row_list *rows, const json_t *document);
const char *diagnosis_headline(struct ui *ui);
struct text_list fixable_findings(const struct ui *ui, const char *severity);
/* The fixable errors, or once there are none, the fixable warnings. */
size_t fixable_problems(const struct ui *ui);

typedef void detailer(struct ui *ui, const struct row *row, struct line_list *lines);
detailer gpu_details, icd_details, driver_details, path_details, variable_details, staged_details,
    profile_details, finding_details, advice_details, entry_details;
void add_findings_about(struct ui *ui, const char *subject, struct line_list *lines);
void add_advice_lines(struct line_list *lines, struct json_list advice);
void add_library_moves(struct line_list *lines, const json_t *document);
