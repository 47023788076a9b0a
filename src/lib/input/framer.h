/* Frames chunks, in order, into grids: it hands each to the layout that knows what its lines mean.
 */
#ifndef LIB_INPUT_FRAMER_H
#define LIB_INPUT_FRAMER_H

#include "lib/input/layouts/table.h"

/* What the framer keeps between runs, so that a reused solver allocates nothing. */
typedef struct {
    Buffer tail;
    HeldLines held;
} FramerMemory;

void framer_memory_free(FramerMemory *memory);

typedef struct {
    tetro_layout layout;
    Skips skips;
    bool keep_going;
    bool whole_grids; /* give each grid as one band */
} FramerSettings;

typedef struct {
    tetro_layout layout;
    Sink sink;
    uint64_t lines_before;     /* the chunk being framed */
    uint64_t array_cells_left; /* in the open grid of a .npy array */
    union {
        RowsLayout rows;
        TokensLayout tokens;
        BlocksLayout blocks;
        TableLayout table;
    };
} Framer;

void framer_start(Framer *framer, const FramerSettings *settings, FramerMemory *memory);

/* Whether an error has ended the run. */
ALWAYS_INLINE bool framer_has_stopped(const Framer *framer) {
    return framer->sink.stopped;
}

/* Whether the rest of the text can be scanned with no word from the framer. Until then, each chunk
 * must wait for its turn before it is scanned. */
ALWAYS_INLINE bool framer_knows_form(const Framer *framer) {
    return framer->layout != TETRO_LAYOUT_BARE || framer->table.plan.stage == PLAN_DONE;
}

/* Leaves in a text chunk what is to be scanned, and returns how that is spelt. It may hold lines
 * back, and give them to a later chunk by pointing that at the framer's memory. */
RowForm frame_preamble(Framer *framer, Chunk *chunk, Items *items);

/* `lines` is the scan of a text chunk. */
void frame_chunk(Framer *framer, const Chunk *chunk, const Lines *lines, Items *items);

#endif
