/* The sink makes items of what a layout reads. The layout opens a grid, adds its cells and closes
 * it, or reports an error. A grid that lies within one chunk becomes one item. A grid that spans
 * chunks becomes a band in each, and those overlap by three rows, so that every placement lies in
 * one. */
#ifndef LIB_INPUT_SINK_H
#define LIB_INPUT_SINK_H

#include "lib/input/items.h"

typedef struct {
    Items *items; /* of the chunk being framed */
    bool keep_going;
    bool whole_grids; /* collect all of a grid's rows, and give them as one band */
    bool stopped;     /* an error has ended the input */
    uint64_t grids;   /* how many have been closed */

    /* The open grid. */
    uint64_t line; /* where its record starts, or 0 if no grid is open */
    uint32_t cols;
    Cells added; /* its cells in this chunk */

    /* The tail is a copy of the open grid's cells from earlier chunks that the next band needs: the
     * last three rows, and any row that is unfinished. */
    Buffer tail;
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

/* Gives the open grid all its cells in this chunk. They must stay valid until the chunk is solved.
 */
ALWAYS_INLINE void sink_add(Sink *sink, Cells cells) {
    sink->added = cells;
}

void sink_close(Sink *sink);

/* Adds a run of whole grids at once. The first starts on `line`. */
ALWAYS_INLINE void sink_add_grids(Sink *sink, uint64_t line, uint32_t lines_apart, Stack grids) {
    Item *const item = items_add(sink->items, ITEM_GRIDS, line);
    if (item) {
        item->lines_apart = lines_apart;
        item->grids = grids;
        sink->items->grid_count += grids.count;
    }
    sink->grids += grids.count;
}

/* Ends a chunk. It makes a band of the open grid's new rows, and copies what the next band needs.
 */
void sink_flush(Sink *sink);

/* Reports a note or a warning. */
void sink_remark(Sink *sink, tetro_event_kind kind, const Fault *remark);

/* Drops any open grid, and reports an error in place of the record that starts on `line`. */
void sink_error(Sink *sink, uint64_t line, const Fault *fault);

/* The same, for an error that ends the input even with TETRO_KEEP_GOING. Its record is the open
 * grid, if there is one, and otherwise the fault's line. */
void sink_give_up(Sink *sink, Fault *fault);

#define NO_GRID "the input has no grid"

/* Reports that the input has ended with no record. */
void sink_lacks_grid(Sink *sink, uint64_t line);

/* If the user asked to keep going, adds to the message that this error ends the run all the same.
 */
void note_giving_up(bool keep_going, Fault *fault);

#endif
