/* Frames chunks, in order, into grids. The only place that knows what a line means. */
#ifndef LIB_INPUT_FRAMER_H
#define LIB_INPUT_FRAMER_H

#include "lib/input/frame_state.h"

/* What the framer keeps between runs, so that a reused solver allocates nothing. */
typedef struct {
    Buffer tail;
} FramerMemory;

void framer_memory_free(FramerMemory *memory);

typedef struct {
    tetro_layout layout;
    Skips skips;
    bool keep_going;
    bool whole_grids; /* give each grid as one band */
} FramerSettings;

void framer_start(Framer *framer, const FramerSettings *settings, FramerMemory *memory);

/* Whether an error has ended the run. */
ALWAYS_INLINE bool framer_has_stopped(const Framer *framer) {
    return framer->state == STOPPED;
}

/* Whether the rest of the text can be scanned with no word from the framer. Until then, each chunk
 * must wait for its turn before it is scanned. */
ALWAYS_INLINE bool framer_knows_form(const Framer *framer) {
    return framer->layout != TETRO_LAYOUT_BARE || framer->bare.preamble.stage == AMONG_ROWS;
}

/* Takes what is not to be scanned from the start of a text chunk. Returns how the rest is spelt. */
RowForm frame_preamble(Framer *framer, Chunk *chunk, Items *items);

/* `lines` is the scan of a text chunk. */
void frame_chunk(Framer *framer, const Chunk *chunk, const Lines *lines, Items *items);

#endif
