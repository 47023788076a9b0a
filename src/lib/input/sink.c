/* Joins the parts of a grid that spans chunks into bands, and makes items of errors and notes. */
#include "lib/input/sink.h"

#include "lib/simd/routines.h"

#include <string.h>

static Cells slice(Cells cells, size_t start, size_t end) {
    const uint8_t *const first =
        (const uint8_t *)cells.first + start * type_size(cells.format.type);
    return (Cells){first, end - start, cells.format};
}

/* It goes backwards, so that both arrays may start at the same address. */
static void widen(const uint16_t *narrow, size_t count, void *cells32) {
    while (count-- > 0) {
        const int32_t cell = narrow[count];
        memcpy((int32_t *)cells32 + count, &cell, sizeof cell);
    }
}

/* One chunk of a text may have narrow cells and the next 32-bit ones. The tail then becomes 32-bit.
 * This and the next two functions return false if memory runs out. */
static bool append_to_tail(Sink *sink, Cells cells) {
    if (cells.count == 0) {
        return true;
    }
    const bool mixed = sink->tail_count > 0 && sink->tail_format.type != cells.format.type;
    const CellFormat format = mixed ? INT32_CELLS : cells.format;
    const size_t size = type_size(format.type);
    if (!buffer_reserve(&sink->tail, (sink->tail_count + cells.count) * size)) {
        return false;
    }
    uint8_t *const tail = sink->tail.data;
    if (mixed && sink->tail_format.narrow) {
        widen(sink->tail.data, sink->tail_count, tail);
    }
    if (mixed && cells.format.narrow) {
        widen(cells.first, cells.count, tail + sink->tail_count * size);
    } else {
        memcpy(tail + sink->tail_count * size, cells.first, cells.count * size);
    }
    sink->tail_format = format;
    sink->tail_count += cells.count;
    return true;
}

/* Gives the tail to the chunk, as the rows above its band. The buffers are swapped, not copied. */
static bool hand_tail_over(Sink *sink) {
    Items *const items = sink->items;
    /* The two buffers keep changing places. Growing both means that a later run allocates nothing.
     */
    if (!buffer_reserve(&items->above_cells,
                        sink->tail_count * type_size(sink->tail_format.type))) {
        return false;
    }
    const Buffer spare = items->above_cells;
    items->above_cells = sink->tail;
    sink->tail = spare;
    items->above = dense_grid(items->above_cells.data, sink->tail_format,
                              sink->tail_count / sink->cols, sink->cols);
    sink->tail_count = 0;
    return true;
}

static bool add_band(Sink *sink, bool ends_grid) {
    Items *const items = sink->items;
    const Cells cells = sink->added;
    const size_t cols = sink->cols;
    /* A band has only whole rows, so the tail first takes the cells that complete its last row. To
     * collect a whole grid, it takes them all. */
    const size_t joining = sink->tail_count == 0 ? 0
                           : sink->whole_grids   ? cells.count
                                                 : (cols - sink->tail_count % cols) % cols;
    if (!append_to_tail(sink, slice(cells, 0, joining))) {
        return false;
    }
    const Cells above = {sink->tail.data, sink->tail_count, sink->tail_format};
    const Cells body = slice(cells, joining, cells.count);
    Band band = {NULL, dense_grid(body.first, body.format, body.count / cols, cols)};
    if (above.count > 0) {
        if (!hand_tail_over(sink)) {
            return false;
        }
        band = band.body.rows > 0 ? (Band){&items->above, band.body} : (Band){NULL, items->above};
    }

    Item *const item = items_add(items, ITEM_BAND, sink->line);
    if (!item) {
        return false;
    }
    item->ends_grid = ends_grid;
    item->first_row = sink->tail_first_row;
    item->band = band;
    if (ends_grid) {
        return true;
    }
    /* The new tail is the band's last three rows, and the unfinished row after them. */
    const size_t dropped_rows = (size_t)band_rows(&band) - OVERLAP;
    const size_t dropped_above = MIN(dropped_rows * cols, above.count);
    sink->tail_first_row += (uint32_t)dropped_rows;
    return (above.count == 0 || append_to_tail(sink, slice(above, dropped_above, above.count))) &&
           append_to_tail(sink, slice(body, dropped_rows * cols - dropped_above, body.count));
}

void sink_close(Sink *sink) {
    const Cells cells = sink->added;
    if (sink->tail_count == 0) {
        const Grid grid =
            dense_grid(cells.first, cells.format, cells.count / sink->cols, sink->cols);
        sink_add_grids(sink, sink->line, 0, (Stack){grid, 0, 1});
    } else {
        sink->items->out_of_memory |= !add_band(sink, true);
        sink->grids++;
    }
    sink_drop(sink);
}

void sink_flush(Sink *sink) {
    if (sink->added.count == 0 || sink->stopped) {
        return;
    }
    const bool has_new_band =
        !sink->whole_grids && (sink->tail_count + sink->added.count) / sink->cols > OVERLAP;
    const bool stored = has_new_band ? add_band(sink, false) : append_to_tail(sink, sink->added);
    sink->items->out_of_memory |= !stored;
    sink->added = (Cells){"", 0, NARROW_CELLS};
}

void sink_remark(Sink *sink, tetro_event_kind kind, const Fault *remark) {
    items_add_message(sink->items, kind, remark->line, remark);
}

void sink_error(Sink *sink, uint64_t line, const Fault *fault) {
    sink_drop(sink);
    items_add_message(sink->items, TETRO_EVENT_ERROR, line, fault);
}

void sink_give_up(Sink *sink, Fault *fault) {
    note_giving_up(sink->keep_going, fault);
    sink_error(sink, sink->line > 0 ? sink->line : fault->line, fault);
    sink->stopped = true;
}

void sink_lacks_grid(Sink *sink, uint64_t line) {
    Fault fault;
    fault_at(&fault, 0, 0, NO_GRID);
    sink_error(sink, line, &fault);
}

void note_giving_up(bool keep_going, Fault *fault) {
    if (keep_going && fault->status == TETRO_BAD_DATA) {
        fault_append(fault, "; the rest of the input is given up");
    }
}
