/* Rows and columns of a bare table that only look like headings, labels or totals. They are summed
 * as cells, with a warning. */
#ifndef INPUT_DOUBTS_H
#define INPUT_DOUBTS_H

#include "input/framing.h"

/* A pattern that lasts this long is believed, so later rows cost nothing. */
enum { ROWS_WATCHED = 16 };

/* Call it at each of the first ROWS_WATCHED rows, which count from 0. */
void watch_row(const Framing *framing, int64_t row);

/* Call these two after each chunk's lines. */
void warn_of_commented_row(Framing *framing);
void watch_for_totals(const Framing *framing);

/* Call it at the end of the table. */
void warn_of_doubts(const Framer *framer, Items *items);

#endif
