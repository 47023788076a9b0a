/* The framer's state, and the steps that its layouts share. It knows of none of them. */
#ifndef LIB_INPUT_FRAME_STATE_H
#define LIB_INPUT_FRAME_STATE_H

#include "lib/input/bands.h"
#include "lib/input/cutter.h"
#include "lib/input/layouts/hints.h"
#include "lib/input/lines/lines.h"

typedef enum {
    BEFORE_GRIDS,
    AFTER_COUNT,
    IN_HEADER, /* of the tokens layout, between its two numbers */
    IN_GRID,
    AFTER_GRID,
    AFTER_ANSWER,
    PASSING_OVER, /* the damage after an error, in search of a header */
    STOPPED
} FramerState;

enum { HEADER_CELLS = 2 };

/* A line of two numbers, which may be a header. */
typedef struct {
    uint64_t line;
    int64_t rows;
    int64_t cols;
} Header;

/* What is being passed over after an error. */
typedef struct {
    Fault fault;      /* reported once the lines passed over are known */
    Header announced; /* where the record starts, and the rows that it has yet to show */
    uint64_t bad_rows_allowed;
    bool as_announced;   /* so whatever follows the announced rows is the next grid */
    int64_t narrow_rows; /* that the last line announces, if it is the header of two columns */
    Header candidate;    /* to resume at; its line is 0 if there is none */
    int64_t candidate_rows;
    int64_t rows_in_earlier_chunks;
} Damage;

typedef struct {
    uint64_t count_line; /* 0 if there is no count to hold the input to */
    uint64_t count;
    bool noted_title;
    bool has_failed;
    Hints hints;
    Damage damage;
} RowsState;

/* How a bare table's first row and column look like headings and labels. */
typedef struct {
    bool row_counts, row_quoted, row_unlabelled;
    bool column_counts, column_quoted;
    int64_t first_cell;
} Suspicions;

typedef struct {
    Preamble preamble;
    Suspicions suspicions;
    int64_t first_cells[2];
    uint64_t gap_line;    /* a line of separators only, which is an error if a row follows */
    uint64_t totals_line; /* of the latest row, if its label says that it holds totals */
    bool warned_of_comment;
} BareState;

/* Set `layout`, `keep_going`, any skips, and the bander's `tail` and `whole_grids`; zero the
 * rest. */
typedef struct {
    tetro_layout layout;
    bool keep_going;
    Bander bander;

    FramerState state;
    uint64_t lines_before; /* this chunk */
    uint64_t grids;        /* that have started */
    Header header;         /* of the latest grid */
    uint64_t cells_left;   /* in that grid; not used in the bare layout */
    union {
        RowsState rows;
        BareState bare;
    };
} Framer;

/* A position in the chunk being framed. */
typedef struct {
    Framer *framer;
    const Lines *lines;
    Items *items;
    size_t index; /* of a line */
    size_t cell;  /* of that line's first cell */
} LineCursor;

ALWAYS_INLINE uint64_t line_number(const LineCursor *cursor) {
    return cursor->framer->lines_before + cursor->index + 1;
}

/* It is 0 for a blank line, however that was scanned. */
ALWAYS_INLINE uint32_t line_shape(const LineCursor *cursor) {
    return line_table(cursor->lines)[cursor->index].shape & ~(uint32_t)LINE_WIDE;
}

/* The cells on the line, or -1 if it has a fault. */
ALWAYS_INLINE int64_t row_width(const LineCursor *cursor) {
    return line_shape(cursor) & LINE_ODD ? -1 : (int64_t)(line_shape(cursor) & LINE_COUNT_MASK);
}

ALWAYS_INLINE void next_line(LineCursor *cursor) {
    cursor->cell += line_shape(cursor) & LINE_COUNT_MASK;
    cursor->index++;
}

ALWAYS_INLINE Cells cells_between(const Lines *lines, size_t start, size_t end, bool wide) {
    return (Cells){cells_at(lines, start, wide), end - start, wide ? WIDE_CELLS : NARROW_CELLS};
}

ALWAYS_INLINE void start_grid(Framer *framer, Header header) {
    framer->state = IN_GRID;
    framer->grids++;
    framer->header = header;
    framer->cells_left = (uint64_t)(header.rows * header.cols);
    bander_start_grid(&framer->bander, header.line, (uint32_t)header.cols);
}

/* Gives the open grid its next cells, which are no more than it has left. */
ALWAYS_INLINE void add_cells(Framer *framer, Items *items, Cells cells) {
    const Header *const header = &framer->header;
    if (cells.count == (uint64_t)(header->rows * header->cols)) {
        const Grid grid =
            dense_grid(cells.first, cells.format, (uint64_t)header->rows, (uint64_t)header->cols);
        items_add_grids(items, header->line, 0, (Stack){grid, 0, 1});
    } else {
        bander_add(&framer->bander, items, cells, cells.count == framer->cells_left);
    }
    framer->cells_left -= cells.count;
    framer->state = framer->cells_left == 0 ? AFTER_GRID : IN_GRID;
}

/* A line's first two numbers. Unlike cells, they may be past 32 bits. */
typedef struct {
    size_t count;
    int64_t values[2];
    bool faulty;
} Numbers;

Numbers lex_numbers(Lexer *lexer);
Numbers numbers_on_line(const LineCursor *cursor);

/* Tells a caller who asked to keep going that this error ends the run all the same. */
void note_giving_up(bool keep_going, Fault *fault);

/* Reports an error that nothing can be read after. `line` is where its record starts. */
void give_up(Framer *framer, Items *items, uint64_t line, Fault *fault);

/* Says why the line is not row number `row`, of `cols` cells. */
void explain_bad_row(const LineCursor *cursor, uint64_t row, uint64_t cols, Fault *fault);

#endif
