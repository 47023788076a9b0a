/* The bare layout: the whole input is one grid, whose first row gives the number of columns. The
 * lines above that row are read by plan.c before any text is scanned. */
#ifndef LIB_INPUT_LAYOUTS_TABLE_H
#define LIB_INPUT_LAYOUTS_TABLE_H

#include "lib/input/chunk.h"
#include "lib/input/layouts/layouts.h"
#include "lib/input/layouts/plan.h"

/* A column is judged by this many rows, and the last row by this many columns. More would rule out
 * few further coincidences, and would slow every table. */
enum { CELLS_WATCHED = 16 };

/* The signs, in the rows so far, that the table holds more than cells. */
typedef struct {
    FirstRow first_row;
    Sequence first_column;
    bool column_alone_quoted;

    bool last_column_differs; /* from the sum of the others, in some row */
    size_t adding_rows;       /* where that sum has two or more cells that are not 0 */
    uint64_t last_line;       /* of the latest row */
    uint32_t last_row[CELLS_WATCHED];
    uint32_t column_sums[CELLS_WATCHED]; /* including that row, and modulo 2^32 */
    uint32_t column_nonzeros[CELLS_WATCHED];
    bool last_label_says_total;

    uint64_t commented_row;   /* the first line whose label starts like a comment, or 0 */
    int64_t rows_above_blank; /* the rows above the latest blank line or comment */
    uint64_t tall_blocks;     /* the runs of two rows or more that such a line has ended */
    uint64_t break_line;      /* the line that ended the first of them */
} Doubts;

typedef struct {
    TablePlan plan;
    RowBlock block;
    Doubts doubts;
} TableLayout;

/* Call it on each chunk until the plan is done. It leaves only rows in the chunk, and sets
 * `*lines_before` to the number of lines before those. */
void table_plan(TableLayout *table, Sink *sink, Chunk *chunk, uint64_t *lines_before);

void table_feed(TableLayout *table, Sink *sink, LineCursor *cursor);
void table_finish(const TableLayout *table, Sink *sink);

/* These are in doubts.c. Call watch_run after each block_take_rows, and watch_chunk at the end of
 * each chunk. */
void watch_run(TableLayout *table, LineCursor start, int64_t rows_before, const LineCursor *end);
void watch_chunk(TableLayout *table, const LineCursor *end);

/* Returns false if there is any doubt, with a fault that names each one and its flags. */
bool check_doubts(const TableLayout *table, Fault *fault);

#endif
