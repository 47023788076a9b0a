/* What a chunk of input comes to, in order: bands to solve, and things to report. */
#ifndef LIB_INPUT_ITEMS_H
#define LIB_INPUT_ITEMS_H

#include "lib/core/buffer.h"
#include "lib/core/grid.h"
#include "lib/core/placement.h"

typedef enum { ITEM_BAND, ITEM_ERROR, ITEM_NOTE, ITEM_WARNING, ITEM_ANSWER } ItemKind;

typedef struct {
    ItemKind kind;
    bool ends_grid; /* of a band */
    uint32_t first_row;
    uint64_t line;
    union {
        struct {
            Band band;
            Placement best; /* filled in by whoever solves the band */
        };
        size_t fault; /* an index, for an error, a note or a warning */
        int64_t answer;
    };
} Item;

typedef struct {
    Buffer items;
    size_t count;
    Buffer faults;
    size_t fault_count;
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
    return (const Fault *)items->faults.data + item->fault;
}

/* Returns null if memory has run out. */
ALWAYS_INLINE Item *items_add(Items *items, ItemKind kind, uint64_t line) {
    if (items->out_of_memory || !buffer_reserve(&items->items, (items->count + 1) * sizeof(Item))) {
        items->out_of_memory = true;
        return NULL;
    }
    Item *const item = item_at(items, items->count++);
    item->kind = kind;
    item->line = line;
    return item;
}

void items_add_fault(Items *items, ItemKind kind, uint64_t line, const Fault *fault);

/* Makes an error of an item. Returns false if memory ran out. */
bool items_set_fault(Items *items, Item *item, const Fault *fault);

#endif
