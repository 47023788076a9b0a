#include "lib/batch/solve_items.h"

enum { LONGEST_RUN = 1024, SHORTEST_RUN = 16 };

ALWAYS_INLINE bool is_scanned_grid(const Item *item) {
    return item->kind == ITEM_BAND && item->ends_grid && item->first_row == 0 &&
           !item->band.above && item->band.body.format.narrow;
}

/* The items from `first` on that are tiny grids of one shape, evenly spaced among the cells. */
static TinyGrids find_tiny_run(const Item *first, size_t most) {
    const Grid *const grid = &first->band.body;
    TinyGrids run = {grid->data, (size_t)grid->rows, (size_t)grid->cols,
                     (size_t)(grid->rows * grid->cols) + HEADER_CELLS, 1};
    for (const Item *next = first + 1; run.count < most; run.count++, next++) {
        /* Only a chunk's first band can continue a grid, so none of these has rows above. */
        if (next->kind != ITEM_BAND || !next->ends_grid ||
            next->band.body.data != run.cells + run.count * run.spacing ||
            next->band.body.rows != run.rows || next->band.body.cols != run.cols) {
            break;
        }
    }
    return run;
}

/* Returns how many items it solved, at least one. */
static size_t solve_scanned_grids(const Engine *engine, Item *first, size_t most) {
    const Grid *const grid = &first->band.body;
    size_t count = 1;
    if (!engine->find_place && grid->rows * grid->cols <= engine->routines->tiny_cells) {
        const TinyGrids run = find_tiny_run(first, MIN(most, LONGEST_RUN));
        count = run.count;
        if (count >= SHORTEST_RUN) {
            uint16_t sums[LONGEST_RUN];
            engine->routines->tiny_sums(&run, sums);
            for (size_t i = 0; i < count; i++) {
                first[i].best.sum = sums[i];
            }
            return count;
        }
    }
    for (size_t i = 0; i < count; i++) {
        solve_scanned_tile(engine, &first[i].band.body, &first[i].best);
    }
    return count;
}

void solve_items(const tetro_solver *solver, Worker *worker, Slot *slot) {
    const Engine *const engine = &solver->engine;
    Items *const items = &slot->items;
    Fault fault;
    for (size_t index = 0; index < items->count;) {
        Item *const item = item_at(items, index);
        if (is_scanned_grid(item) && engine->kind == TETRO_ENGINE_SIMD &&
            item->band.body.rows <= TILE_ROWS) {
            index += solve_scanned_grids(engine, item, items->count - index);
            continue;
        }
        /* In an array, each of a chunk's items is a grid after the last. */
        const Origin origin = {item->first_row, slot->chunk.array.is_stack,
                               slot->chunk.first_grid + index++};
        if (item->kind == ITEM_BAND &&
            !solve_band(engine, worker, &item->band, origin, &item->best, &fault)) {
            note_giving_up(solver->keep_going, &fault);
            items->count = index;
            items_set_fault(items, item, &fault);
            slot->gives_up = true;
        }
    }
}
