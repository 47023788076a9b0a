/* Reads the top of a table, one line at a time, and plans how to read the rest: where the rows
 * start, how many cells they have, and whether they have labels. docs/tables.md gives the rules. */
#ifndef LIB_INPUT_LAYOUTS_PLAN_H
#define LIB_INPUT_LAYOUTS_PLAN_H

#include "lib/input/layouts/headings.h"
#include "lib/input/sink.h"

/* The options --skip-lines, --skip-cols and --all-cells. If a count is given, even 0, the plan does
 * not look for such lines or labels itself. */
typedef struct {
    bool lines_given;
    bool cols_given;
    uint32_t lines;
    uint32_t cols;
    bool all_cells; /* the rest is cells, even if it looks like labels or totals */
} Skips;

/* What the lines above the first row would mean if the table used one particular separator. */
typedef struct {
    Fields latest;      /* the last line that was skipped */
    bool unconfirmed;   /* that line has numbers, so it is headings only if the first row agrees */
    bool only_rows;     /* the headings have been seen, so only rows may follow */
    size_t first_width; /* of the first line, if it has several fields */
    size_t bad_line;    /* position of the first held line that is not a title or headings, or 0 */
} Reading;

typedef enum {
    PLAN_IN_TITLES,
    PLAN_AFTER_QUOTED_ROW, /* the first row is all quoted, so it may yet prove to be headings */
    PLAN_DONE
} PlanStage;

typedef struct {
    Skips skips;

    /* The lines above the rows can be judged in full only once a row has been seen, so copies of
     * them are held until then. */
    Buffer held_lines; /* HeldLine */
    Buffer held_text;
    size_t held_count;
    size_t held_bytes;
    Reading readings[SEPARATOR_COUNT];
    PlanStage stage;
    size_t above; /* the held lines that stand above the first row */

    uint64_t first_row; /* its line */
    RowForm form;

    /* What the lines above the rows tell doubts.c. */
    bool has_headings;
    size_t empty_headings;   /* empty fields that start the headings, if no labels were found */
    size_t unnamed_headings; /* headings "Unnamed: 0", which pandas gives to a saved index */
    uint64_t numbered_line;  /* the line of numbers that was skipped as headings, or 0 */
    Fault skipped_row;       /* describes a skipped line that may be a row; its line is 0 if none */
} TablePlan;

/* Takes the next line. It reports any error to the sink, which then stops. */
void plan_line(TablePlan *plan, Sink *sink, Span text, uint64_t number);
void plan_finish(TablePlan *plan, Sink *sink);

/* Returns the text of the rows. `rest` is the chunk from the line that completed the plan. If the
 * first row was held, the result is a copy of `rest` with the held rows in front. */
Span plan_rows(TablePlan *plan, Sink *sink, Span rest);

#define SKIP_ADVICE "; --skip-lines drops lines at the top, and --skip-cols drops labels"

#endif
