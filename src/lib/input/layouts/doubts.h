/* Rows and columns of a bare table that only look like headings, labels or totals. They are summed
 * as cells, with a warning. */
#ifndef LIB_INPUT_LAYOUTS_DOUBTS_H
#define LIB_INPUT_LAYOUTS_DOUBTS_H

#include "lib/input/frame_state.h"

/* A pattern that lasts this long is believed, so later rows cost nothing. */
enum { ROWS_WATCHED = 16 };

/* Call it at each of the first ROWS_WATCHED rows, which count from 0. */
void watch_row(const LineCursor *cursor, int64_t row);

/* Call these two after each chunk's lines. */
void warn_of_commented_row(LineCursor *cursor);
void watch_for_totals(const LineCursor *cursor);

/* Call it at the end of the table. */
void warn_of_doubts(const Framer *framer, Items *items);

#endif
