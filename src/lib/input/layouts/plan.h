/* Reads the top of a table, one line at a time, and plans how to read the rest: where the rows
 * start, how many cells they have, and whether they have labels. docs/tables.md gives the rules. */
#ifndef LIB_INPUT_LAYOUTS_PLAN_H
#define LIB_INPUT_LAYOUTS_PLAN_H

#include "lib/input/layouts/headings.h"
#include "lib/input/sink.h"

/* What the user said to drop. If a count is given, even 0, the plan does not look for such lines or
 * labels itself. */
typedef struct {
    bool lines_given;
    bool cols_given;
    uint32_t lines;
    uint32_t cols;
    bool all_cells; /* nothing more needs dropping, however the rows look */
} Skips;

/* How the held lines read with one of the separators. */
typedef struct {
    Fields latest;      /* the last line that was skipped */
    bool unconfirmed;   /* that line has numbers, so the first row must confirm it as headings */
    bool only_rows;     /* the headings have been seen, so only rows may follow */
    size_t first_width; /* of the first line, if it has several fields */
    size_t bad_line;    /* the first held line, from 1, that is no title or headings; or 0 */
} Reading;

typedef enum {
    PLAN_IN_TITLES,
    PLAN_AFTER_QUOTED_ROW, /* the next line may still show that this row is the headings */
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
    size_t empty_headings;   /* empty fields that start the headings, yet prove no labels */
    size_t unnamed_headings; /* "Unnamed: 0", as pandas names an index that it has read back */
    uint64_t numbered_line;  /* the line of numbers that was skipped as headings, or 0 */
    Fault skipped_row;       /* describes a skipped line that may be a row; its line is 0 if none */
} TablePlan;

/* Takes the next line. It reports any error to the sink, which then stops. */
void plan_line(TablePlan *plan, Sink *sink, Span text, uint64_t number);
void plan_finish(TablePlan *plan, Sink *sink);

/* Returns the text to scan, given the rest of the chunk from the line that completed the plan. If
 * the first row was held, that is a copy with the held lines in front. */
Span plan_rows(TablePlan *plan, Sink *sink, Span rest);

#define SKIP_ADVICE "; --skip-lines drops lines at the top, and --skip-cols drops labels"

#endif
