/* The three text layouts. Each frames a chunk's lines, and later learns that the input ended. */
#ifndef INPUT_LAYOUTS_H
#define INPUT_LAYOUTS_H

#include "input/framing.h"

void frame_rows(Framing *framing);
void end_rows(Framing *framing);

void frame_tokens(Framing *framing);
void end_tokens(Framer *framer, Items *items);

/* Takes what stands above a bare table's rows, and returns the offset of the rest of the chunk. */
size_t skip_preamble(Framer *framer, const Chunk *chunk, Items *items);
void frame_bare(Framing *framing, bool ends_input);

#endif
