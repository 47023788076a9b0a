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

typedef struct {
    PlanKind kind;
    size_t at; /* the index of the line that settled it, which is the first row if there are rows */
    RowForm form;
    size_t corner;        /* empty fields before full headings, where they prove no label */
    bool may_be_headings; /* the first row is all quoted, and no line has come to tell what it is */
    size_t skipped;       /* titles and headings */
    size_t remark_count;
    Remark remarks[4];
    Fault refusal;
    size_t refused_at;
} Plan;

/* `whole` says that the input has no more lines. */
void plan_table(const Head *head, Skips skips, bool whole, Plan *plan);

/* The index in SEPARATORS of the one that the line has, if it starts with so many labels. */
size_t likely_separator(Span line, uint32_t labels);

#endif
