/* The three text layouts. Each frames a chunk's lines, and later learns that the input ended. */
#ifndef LIB_INPUT_LAYOUTS_LAYOUTS_H
#define LIB_INPUT_LAYOUTS_LAYOUTS_H

#include "lib/input/frame_state.h"

void frame_rows(LineCursor *cursor);
void end_rows(LineCursor *cursor);

void frame_tokens(LineCursor *cursor, const Chunk *chunk);
void end_tokens(Framer *framer, Items *items);

/* Takes what stands above a bare table's rows, and returns the offset of the rest of the chunk. */
size_t skip_preamble(Framer *framer, const Chunk *chunk, Items *items);
void frame_bare(LineCursor *cursor, bool ends_input);

#endif
