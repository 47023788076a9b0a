/* The bare layout: the whole input is one grid, as wide as its first row. Its leading lines are
 * collected and planned before any is scanned. */
#ifndef LIB_INPUT_LAYOUTS_TABLE_H
#define LIB_INPUT_LAYOUTS_TABLE_H

#include "lib/input/cutter.h"
#include "lib/input/layouts/layouts.h"
#include "lib/input/layouts/plan.h"

/* A column is judged by so many rows, and a last row by so many columns. */
enum { CELLS_WATCHED = 16 };

/* Whether some cells, the first row's or the first column's, are each one more than the last, or
 * each one less. */
typedef struct {
    int64_t first;
    bool rises;
    bool falls;
} Sequence;

/* How the rows so far look like more than cells. */
typedef struct {
    Clues clues;

    Sequence first_row;
    Sequence first_column;
    bool row_alone_quoted;
    bool column_alone_quoted;
    bool row_lacks_label;
    bool later_row_has_label;

    bool last_column_differs; /* from the sum of the others, in some row */
    size_t telling_rows;      /* where that sum has two or more cells that are not 0 */
    uint64_t last_line;       /* of the latest row */
    uint32_t last_row[CELLS_WATCHED];
    uint32_t column_sums[CELLS_WATCHED]; /* with that row, and modulo 2^32 */
    uint32_t column_nonzeros[CELLS_WATCHED];
    bool last_label_says_total;

    bool warned_of_comment;
    int64_t rows_above_blank; /* the latest blank line or comment */
    uint64_t break_line;      /* the first such line directly under two rows, or 0 */
} Doubts;

typedef struct {
    Skips skips;
    Head head;
    size_t next_planning; /* the head's weight at which to plan again, if once was not enough */
    bool planned;         /* so the rest is in use */
    RowForm form;
    RowBlock block;
    Doubts doubts;
} TableLayout;

/* Call it on each chunk until the table is planned. It leaves only rows in the chunk, and sets
 * `*lines_before` to the number of lines before those. */
void table_take_head(TableLayout *table, Sink *sink, Chunk *chunk, uint64_t *lines_before);

void table_feed(TableLayout *table, Sink *sink, LineCursor *cursor);
void table_finish(const TableLayout *table, Sink *sink);

/* ---- doubts.c ---- */

/* Call it with a cursor on each run of lines that block_take_rows has taken. */
void watch_run(TableLayout *table, LineCursor start, int64_t rows_before, const LineCursor *end);

/* Call these two with the cursor where it stopped in each chunk; the second if that is its end. */
void warn_of_commented_row(Doubts *doubts, const LineCursor *cursor, Sink *sink);
void watch_chunk(TableLayout *table, const LineCursor *end);

/* Whether the cells of a row count as numbered headings do: from 0, or like years. */
bool counts_like_headings(Span row, RowForm form);

void warn_of_doubts(const TableLayout *table, Sink *sink);

#endif
