/* Turns a grid's cells, as they arrive chunk by chunk, into bands that overlap by three rows. */
#ifndef LIB_INPUT_BANDS_H
#define LIB_INPUT_BANDS_H

#include "lib/input/items.h"

typedef struct {
    const void *first;
    size_t count;
    CellFormat format;
} Cells;

typedef struct {
    uint64_t line;
    uint32_t cols;
    bool whole_grids; /* give each grid as one band, with no `above` */

    /* The grid's last rows and any unfinished one, kept for the next band. */
    Buffer *tail;
    size_t tail_count;
    CellFormat tail_format;
    uint32_t tail_first_row;
} Bander;

ALWAYS_INLINE void bander_start_grid(Bander *bander, uint64_t line, uint32_t cols) {
    bander->line = line;
    bander->cols = cols;
    bander->tail_count = 0;
    bander->tail_first_row = 0;
}

/* Call it at most once for each grid and chunk. The cells must outlive the solving of `items`. */
void bander_add(Bander *bander, Items *items, Cells cells, bool ends_grid);

#endif
