#include "lib/input/bands.h"

#include "lib/engine/engine.h"

#include <string.h>

static Cells slice(Cells cells, size_t start, size_t end) {
    const uint8_t *const first =
        (const uint8_t *)cells.first + start * type_size(cells.format.type);
    return (Cells){first, end - start, cells.format};
}

/* Going backwards lets `wide` be where `narrow` is. */
static void widen(const uint16_t *narrow, size_t count, void *wide) {
    while (count-- > 0) {
        const int32_t cell = narrow[count];
        memcpy((int32_t *)wide + count, &cell, sizeof cell);
    }
}

/* Formats differ only in text, where some chunks are narrow and some wide. */
static bool append_to_tail(Bander *bander, Cells cells) {
    if (cells.count == 0) {
        return true;
    }
    const bool mixed = bander->tail_count > 0 && bander->tail_format.type != cells.format.type;
    const CellFormat format = mixed ? WIDE_CELLS : cells.format;
    const size_t size = type_size(format.type);
    if (!buffer_reserve(bander->tail, (bander->tail_count + cells.count) * size)) {
        return false;
    }
    uint8_t *const tail = bander->tail->data;
    if (mixed && bander->tail_format.narrow) {
        widen(bander->tail->data, bander->tail_count, tail);
    }
    if (mixed && cells.format.narrow) {
        widen(cells.first, cells.count, tail + bander->tail_count * size);
    } else {
        memcpy(tail + bander->tail_count * size, cells.first, cells.count * size);
    }
    bander->tail_format = format;
    bander->tail_count += cells.count;
    return true;
}

/* The chunk takes the tail's memory and leaves its own, so that no row is copied twice. */
static bool hand_tail_over(Bander *bander, Items *items) {
    /* At equal sizes it does not matter which is where, so a repeated run allocates nothing. */
    if (!buffer_reserve(&items->above_cells,
                        bander->tail_count * type_size(bander->tail_format.type))) {
        return false;
    }
    const Buffer spare = items->above_cells;
    items->above_cells = *bander->tail;
    *bander->tail = spare;
    items->above = dense_grid(items->above_cells.data, bander->tail_format,
                              bander->tail_count / bander->cols, bander->cols);
    bander->tail_count = 0;
    return true;
}

static bool add_band(Bander *bander, Items *items, Cells cells, bool ends_grid) {
    const size_t cols = bander->cols;
    /* The tail takes the rest of its unfinished row, or all if it is to hold the whole grid. */
    const size_t joining = bander->tail_count == 0 ? 0
                           : bander->whole_grids   ? cells.count
                                                   : (cols - bander->tail_count % cols) % cols;
    if (!append_to_tail(bander, slice(cells, 0, joining))) {
        return false;
    }
    const Cells above = {bander->tail->data, bander->tail_count, bander->tail_format};
    const Cells body = slice(cells, joining, cells.count);
    Band band = {NULL, dense_grid(body.first, body.format, body.count / cols, cols)};
    if (above.count > 0) {
        if (!hand_tail_over(bander, items)) {
            return false;
        }
        band = band.body.rows > 0 ? (Band){&items->above, band.body} : (Band){NULL, items->above};
    }

    Item *const item = items_add(items, ITEM_BAND, bander->line);
    if (!item) {
        return false;
    }
    item->ends_grid = ends_grid;
    item->first_row = bander->tail_first_row;
    item->band = band;
    if (ends_grid) {
        return true;
    }
    const size_t dropped_rows = (size_t)band_rows(&band) - OVERLAP;
    const size_t dropped_above = MIN(dropped_rows * cols, above.count);
    bander->tail_first_row += (uint32_t)dropped_rows;
    return (above.count == 0 || append_to_tail(bander, slice(above, dropped_above, above.count))) &&
           append_to_tail(bander, slice(body, dropped_rows * cols - dropped_above, body.count));
}

void bander_add(Bander *bander, Items *items, Cells cells, bool ends_grid) {
    const bool has_new_band =
        !bander->whole_grids && (bander->tail_count + cells.count) / bander->cols > OVERLAP;
    const bool stored = ends_grid || has_new_band ? add_band(bander, items, cells, ends_grid)
                                                  : append_to_tail(bander, cells);
    items->out_of_memory |= !stored;
}
