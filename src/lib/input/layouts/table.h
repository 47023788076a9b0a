/* The bare layout: the whole input is one grid, as wide as its first row. Its leading lines are
 * collected and planned before any is scanned. */
#ifndef LIB_INPUT_LAYOUTS_TABLE_H
#define LIB_INPUT_LAYOUTS_TABLE_H

#include "lib/input/cutter.h"
#include "lib/input/layouts/plan.h"
#include "lib/input/lines/lines.h"
#include "lib/input/sink.h"

/* How the rows so far look like more than cells. */
typedef struct {
    bool row_counts, row_quoted, row_unlabelled;
    bool column_counts, column_quoted;
    int64_t first_cell;
    uint64_t totals_line; /* of the latest row, if its label says that it holds totals */
    bool warned_of_comment;
} Doubts;

typedef struct {
    Skips skips;
    Head head;
    size_t next_planning; /* the head's weight at which to plan again, if once was not enough */

    bool planned; /* so the next three are set */
    RowForm form;
    size_t corner;
    uint64_t first_line;

    int64_t rows;
    uint64_t gap_line; /* a line of separators only, which is an error if a row follows */
    Doubts doubts;
} Table;

/* Call it on each chunk until the table is planned. It leaves only rows in the chunk, and sets
 * `*lines_before` to the number of lines before those. */
void table_take_head(Table *table, Sink *sink, Chunk *chunk, uint64_t *lines_before);

void table_feed(Table *table, Sink *sink, LineCursor *cursor);
void table_finish(const Table *table, Sink *sink);

/* ---- doubts.c ---- */

/* A pattern that lasts this long is believed, so later rows cost nothing. */
enum { ROWS_WATCHED = 16 };

/* Call it at each of the first ROWS_WATCHED rows, which count from 0. */
void watch_row(Doubts *doubts, const LineCursor *cursor, int64_t row);

/* Call these two after each chunk's lines. */
void warn_of_commented_row(Doubts *doubts, const LineCursor *cursor, Sink *sink);
void watch_for_totals(Doubts *doubts, const LineCursor *cursor);

void warn_of_doubts(const Table *table, Sink *sink);

#endif
