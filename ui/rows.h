/* The rows of a screen's list. */
#pragma once

#include "present/lines.h"
#include "ui/ui.h"

/* Which keys apply to a row follows from its kind. */
enum row_kind {
    ROW_TEXT,
    ROW_GPU,
    ROW_ICD,
    ROW_DRIVER,
    ROW_PATH,
    ROW_VARIABLE,
    ROW_STAGED,
    ROW_PROFILE,
    ROW_RECOMMENDATION,
    ROW_FINDING,
    ROW_ADVICE,
    ROW_ENTRY,
    ROW_DIFFERENCE,
    ROW_PROGRAM
};

enum { ROW_MARGIN = 2 }; /* room for the cursor's mark */

struct row;
/* Adds what the pane beside or below the list says of the selected row. */
typedef void row_details(struct ui *ui, const struct row *row, struct line_list *lines);

/* One row of a list, with the part of a document that it shows. */
struct row {
    enum row_kind kind; /* ROW_TEXT cannot be selected */
    const char *key;    /* tells it from the others, also after a reload */
    struct text_list
        cells; /* one spans the list; three line up, and the middle one goes first when room is short */
    row_details *details;
    union { /* by kind */
        const struct gpu_doc *gpu;
        const struct icd_doc *icd;
        const struct driver_doc *driver;
        const struct path_doc *path;
        const struct variable_doc *variable;
        const struct match_doc *match;
        const struct recommendation_doc *recommended;
        const struct finding_doc *finding;
        const struct advice_doc *advice;
        const struct entry_doc *entry;
        const struct difference_doc *difference;
        const struct program_doc *program;
    };
    const char *subject, *toggle,
        *remove;          /* with a subject, Space stages "TOGGLE=SUBJECT" and d "REMOVE=SUBJECT" */
    const char *keywords; /* what a search finds besides the cells and the key */
    enum tone tone;       /* of the last cell */
    int indent;
    bool wraps; /* its one cell goes on in the rows below */
};
LIST_TYPE(row_list, struct row);

/* Appends a copy, and returns it. */
struct row *add_row(struct row_list *rows, struct row row);
/* Adds a heading, after a blank row unless it is the first row. */
void add_heading_row(struct row_list *rows, const char *text);
/* The same, over three columns. */
void add_column_headings(struct row_list *rows, const char *first, const char *middle, const char *last);
/* An indented row that cannot be selected. */
void add_remark(struct row_list *rows, const char *text);
/* "[x] ", with a star once a change to it is staged. */
const char *checkbox(bool is_on, bool is_staged);
/* "03:00.0  Radeon RX 580 (Polaris)" */
const char *gpu_title(struct ui *ui, const struct gpu_doc *gpu);
