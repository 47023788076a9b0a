/* When the rows layout fails on the first grid, says which other layout would read the lines so
 * far. */
#ifndef LIB_INPUT_LAYOUTS_HINTS_H
#define LIB_INPUT_LAYOUTS_HINTS_H

#include "lib/input/layouts/preamble.h"

/* All zero is the start of the input. */
typedef struct {
    bool nested_list;
    bool by_columns; /* a comment says that Octave wrote it */
    uint64_t first_numbers_line;
    uint64_t last_title_line;
    size_t width; /* of each line of numbers, while they agree */
    bool widths_differ;

    bool not_bare;
    Preamble preamble;

    bool not_tokens;
    size_t header_size; /* the numbers in `header` so far */
    int64_t header[2];
    int64_t cells_left;
} Hints;

/* Takes each line up to and including the one that fails. */
void hints_take_line(Hints *hints, Span line, uint64_t number);

void append_hints(const Hints *hints, Fault *fault);

#endif
