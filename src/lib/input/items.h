/* What a chunk of input comes to, in order: bands to solve, and things to report. */
#ifndef LIB_INPUT_ITEMS_H
#define LIB_INPUT_ITEMS_H

#include "lib/core/buffer.h"
#include "lib/core/grid.h"
#include "lib/core/placement.h"

typedef struct {
    const void *first;
    size_t count;
    CellFormat format;
} Cells;

typedef enum {
    ITEM_GRIDS, /* a run of whole grids of one shape */
    ITEM_BAND,  /* some rows of a grid that other chunks have the rest of */
    ITEM_ERROR,
    ITEM_NOTE,
    ITEM_WARNING,
    ITEM_ANSWER
} ItemKind;

typedef struct {
    ItemKind kind;
    bool ends_grid;       /* whether a band is its grid's last */
    uint32_t first_row;   /* of a band, within its grid */
    uint32_t lines_apart; /* of a run's grids */
    uint64_t line;
    size_t grids_before; /* that the chunk's earlier items hold or continue */
    union {
        Stack grids;
        struct {
            Band band;
            Placement best; /* filled in by whoever solves the band */
        };
        size_t fault; /* an offset in `faults`, for an error, a note or a warning */
        int64_t answer;
    };
} Item;

typedef struct {
    Buffer items;
    size_t count;
    /* The results of runs, from each one's `grids_before` on. */
    size_t grid_count;
    Buffer sums;   /* int64_t */
    Buffer spots;  /* Spot */
    Buffer faults; /* each Fault ends where its message does, and the next overlaps the rest */
    size_t fault_bytes;
    /* The rows that earlier chunks gave to this one's first band. */
    Buffer above_cells;
    Grid above;
    bool out_of_memory; /* so the items stop early */
} Items;

void items_clear(Items *items);
void items_free(Items *items);

ALWAYS_INLINE Item *item_at(const Items *items, size_t index) {
    return (Item *)items->items.data + index;
}

ALWAYS_INLINE const Fault *fault_of_item(const Items *items, const Item *item) {
    return (const Fault *)((const char *)items->faults.data + item->fault);
}

/* The memory that the items and their faults take. It can be many times the size of their text. */
ALWAYS_INLINE size_t items_bytes(const Items *items) {
    return items->count * sizeof(Item) + items->fault_bytes;
}

/* Returns null if memory has run out. */
ALWAYS_INLINE Item *items_add(Items *items, ItemKind kind, uint64_t line) {
    if (items->out_of_memory || !buffer_reserve(&items->items, (items->count + 1) * sizeof(Item))) {
        items->out_of_memory = true;
        return NULL;
    }
    Item *const item = item_at(items, items->count++);
    item->kind = kind;
    item->first_row = item->lines_apart = 0;
    item->line = line;
    item->grids_before = items->grid_count;
    items->grid_count += kind == ITEM_BAND;
    return item;
}

ALWAYS_INLINE void items_add_grids(Items *items, uint64_t line, uint32_t lines_apart, Stack grids) {
    Item *const item = items_add(items, ITEM_GRIDS, line);
    if (item) {
        item->lines_apart = lines_apart;
        item->grids = grids;
        items->grid_count += grids.count;
    }
}

void items_add_fault(Items *items, ItemKind kind, uint64_t line, const Fault *fault);

/* Returns false, with no item left, if memory ran out. */
bool items_reserve_results(Items *items, bool with_spots);

#endif
