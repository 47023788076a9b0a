/* Framing finds where each grid starts and ends, and so makes items of a chunk. What a line means
 * depends on the lines before it, so chunks are framed one at a time, in input order. */
#ifndef LIB_INPUT_FRAMER_H
#define LIB_INPUT_FRAMER_H

#include "lib/input/layouts/table.h"

typedef struct {
    tetro_layout layout;
    Sink sink;
    uint64_t lines_before; /* the lines in earlier chunks */

    /* Only the state of `layout` is used. */
    RowsLayout rows;
    TokensLayout tokens;
    BlocksLayout blocks;
    TableLayout table;
} Framer;

/* The framer must be zeroed, or have been used before, in which case its buffers are kept. */
void framer_start(Framer *framer, const tetro_options *options);
void framer_free(Framer *framer);

/* Whether it is known how the rows are written, so that chunks can be scanned in any order. For a
 * table that is so only once its first row has been found. */
ALWAYS_INLINE bool framer_knows_form(const Framer *framer) {
    return framer->layout != TETRO_LAYOUT_BARE || framer->table.plan.stage == PLAN_DONE;
}

/* Call it before scanning each chunk of text, in order, until framer_knows_form. It removes a
 * table's titles and headings from the chunk, and returns the form in which to scan the rest. If it
 * held back a row of an earlier chunk, it points the chunk at a copy that starts with that row. */
RowForm frame_preamble(Framer *framer, Chunk *chunk, Items *items);

/* Adds the chunk's grids and errors to `items`. For text, `lines` is the result of scanning it. */
void frame_chunk(Framer *framer, const Chunk *chunk, const Lines *lines, Items *items);

#endif
