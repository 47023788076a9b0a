#ifndef LIB_INPUT_LAYOUTS_ARRAYS_H
#define LIB_INPUT_LAYOUTS_ARRAYS_H

#include "lib/input/frame_state.h"

/* Frames a chunk of an array's cells, which is not empty. */
void frame_array(Framer *framer, const Chunk *chunk, Items *items);

#endif
