/* How to read a table: where its rows start, whether they have labels, and what to say about it.
 * The plan is a pure function of the leading lines and the flags. docs/input.md gives the rules. */
#ifndef LIB_INPUT_LAYOUTS_PLAN_H
#define LIB_INPUT_LAYOUTS_PLAN_H

#include "lib/input/items.h"
#include "lib/input/layouts/head.h"
#include "lib/input/lines/fields.h"

/* What the caller said to drop. Each that is given, even as 0, replaces the guess of its kind. */
typedef struct {
    bool lines_given;
    bool cols_given;
    uint32_t lines;
    uint32_t cols;
} Skips;

typedef enum {
    PLAN_NO_ROWS, /* every line so far may be a title or the headings */
    PLAN_ROWS,
    PLAN_REFUSED
} PlanKind;

typedef struct {
    ItemKind kind;
    Fault fault;
} Remark;

/* What the lines above the rows tell the warnings that come at the table's end. */
typedef struct {
    size_t corner;   /* empty fields before full headings, where they prove no label */
    size_t unnamed;  /* kept columns that are headed as a saved index is */
    bool has_titles; /* more is skipped than headings as wide as the rows */
    bool skips_lines;
    uint64_t numeric_headings; /* the line, if numbers were skipped as headings, or 0 */
} Clues;

typedef struct {
    PlanKind kind;
    size_t at; /* the index of the line that settled it, which is the first row if there are rows */
    RowForm form;
    uint8_t separator;    /* of the rows, with or without labels */
    bool may_be_headings; /* the first row is all quoted, and no line has come to tell what it is */
    size_t skipped;       /* titles and headings */
    Clues clues;
    size_t remark_count;
    Remark remarks[5]; /* on the first line, on symbols, on labels, and two on the lines above */
    Fault refusal;
} TablePlan;

/* `whole` says that the input has no more lines. */
void plan_table(const Head *head, Skips skips, bool whole, TablePlan *plan);

/* Adds " --skip-lines N" and " --skip-cols N", for those that are given. */
void append_skips(Fault *fault, Skips skips);

/* The flags that drop so many lines from a table of this form. Labels that only its headings prove
 * must then be named too. */
ALWAYS_INLINE Skips skipping_lines(uint64_t lines, RowForm form) {
    return (Skips){true, form.labels > 0, (uint32_t)MIN(lines, UINT32_MAX), form.labels};
}

#endif
