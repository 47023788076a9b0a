/* Where every layout puts what it reads: it opens a grid, adds cells, closes it, and reports. A
 * grid within one chunk becomes one item. Any other becomes bands that overlap by three rows. */
#ifndef LIB_INPUT_SINK_H
#define LIB_INPUT_SINK_H

#include "lib/input/items.h"

typedef struct {
    Items *items; /* of the chunk being framed */
    bool keep_going;
    bool whole_grids; /* give each grid as one band, with no `above` */
    bool stopped;     /* by an error that nothing can be read after */
    uint64_t grids;   /* that have been closed */

    uint64_t line; /* where the open grid's record starts, or 0 if none is open */
    uint32_t cols;
    Cells added; /* in this chunk */
    /* The last rows from earlier chunks, and any unfinished one, which the next band needs. */
    Buffer *tail;
    size_t tail_count;
    CellFormat tail_format;
    uint32_t tail_first_row;
} Sink;

/* Any grid that was open is forgotten. */
ALWAYS_INLINE void sink_open(Sink *sink, uint64_t line, uint32_t cols) {
    sink->line = line;
    sink->cols = cols;
    sink->added = (Cells){"", 0, NARROW_CELLS};
    sink->tail_count = 0;
    sink->tail_first_row = 0;
}

/* Forgets the open grid, which gets no result. */
ALWAYS_INLINE void sink_drop(Sink *sink) {
    sink_open(sink, 0, 0);
}

/* Takes all that this chunk has of the open grid. The cells must stay until the chunk is solved. */
ALWAYS_INLINE void sink_add(Sink *sink, Cells cells) {
    sink->added = cells;
}

ALWAYS_INLINE void sink_add_grids(Sink *sink, uint64_t line, uint32_t lines_apart, Stack grids) {
    items_add_grids(sink->items, line, lines_apart, grids);
    sink->grids += grids.count;
}

void sink_close(Sink *sink);

/* Call it at the end of each chunk, whose cells will then be gone. */
void sink_flush(Sink *sink);

/* A note or a warning. */
void sink_remark(Sink *sink, ItemKind kind, const Fault *remark);

/* An error that takes one record, which starts at `line`. */
void sink_error(Sink *sink, uint64_t line, const Fault *fault);

/* The same, for an error that nothing can be read after. */
void sink_give_up(Sink *sink, uint64_t line, Fault *fault);

#define NO_GRID "the input has no grid"

/* The error for input that has ended with no record. */
void sink_lacks_grid(Sink *sink, uint64_t line);

/* Tells a caller who asked to keep going that this error ends the run all the same. */
void note_giving_up(bool keep_going, Fault *fault);

#endif
