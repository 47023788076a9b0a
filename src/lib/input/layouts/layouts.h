/* The layouts that can hold many grids. Each has its own state, is fed each chunk's lines in order,
 * and is finished at the end of the input. `end_line` is the number of the last line, plus one. */
#ifndef LIB_INPUT_LAYOUTS_LAYOUTS_H
#define LIB_INPUT_LAYOUTS_LAYOUTS_H

#include "lib/input/layouts/recovery.h"
#include "lib/input/lines/lines.h"
#include "lib/input/sink.h"

typedef enum {
    ROWS_AT_START,   /* a line with one number gives the count of grids */
    ROWS_IN_GRID,    /* each line is a row */
    ROWS_AFTER_GRID, /* a line with one number gives that grid's expected answer */
    ROWS_BEFORE_HEADER,
    ROWS_RECOVERING /* after an error, while looking for the next header */
} RowsStage;

typedef struct {
    RowsStage stage;
    Header header;       /* of the latest grid */
    uint64_t cells_left; /* in that grid */
    uint64_t count_line; /* the line with the count of grids, or 0 if none is checked */
    uint64_t count;
    bool noted_title;
    bool title_has_fields; /* a title had several fields, so the file may really be a table */
    bool has_failed;

    Recovery recovery;
    Fault damage;                  /* the error, held until we know which lines were skipped */
    int64_t candidate_rows_before; /* the rows under `recovery.candidate` in earlier chunks */
} RowsLayout;

void rows_feed(RowsLayout *rows, Sink *sink, LineCursor *cursor);
void rows_finish(RowsLayout *rows, Sink *sink, uint64_t end_line);
/* Call this if reading fails. It reports any error that was held back during recovery. */
void rows_interrupt(RowsLayout *rows, Sink *sink, uint64_t end_line);

typedef struct {
    Header header;       /* of the latest grid */
    bool inside_header;  /* between its two numbers */
    uint64_t cells_left; /* in that grid */
} TokensLayout;

/* If the chunk starts in the middle of a long line, `line_offset` says how far into that line. */
void tokens_feed(TokensLayout *tokens, Sink *sink, LineCursor *cursor, size_t line_offset);
void tokens_finish(const TokensLayout *tokens, Sink *sink, uint64_t end_line);

/* Rows with no header. The first gives the number of columns. */
typedef struct {
    uint64_t line; /* of the first row */
    int64_t cols;
    int64_t rows;
    uint64_t gap_line; /* a line of separators only, which is an error if a row follows */
} RowBlock;

/* Takes lines up to a blank one, a comment or the chunk's end. Returns false at a bad row, and
 * leaves the cursor there. */
bool block_take_rows(RowBlock *block, LineCursor *cursor, Fault *fault);

/* Closes the block's grid, or reports that it is too small. */
void block_close(const RowBlock *block, Sink *sink);

typedef enum { BLOCKS_BETWEEN, BLOCKS_IN_GRID, BLOCKS_IN_DAMAGE } BlocksStage;

typedef struct {
    BlocksStage stage;
    RowBlock block; /* the latest; its line is 0 before the first */
} BlocksLayout;

void blocks_feed(BlocksLayout *blocks, Sink *sink, LineCursor *cursor);
void blocks_finish(BlocksLayout *blocks, Sink *sink);

#endif
