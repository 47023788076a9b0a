/* The framer describes each chunk as a list of items, in input order: grids to solve, and messages
 * and recorded answers to pass on. One thread then solves them, and the calling thread delivers
 * them. */
#ifndef LIB_INPUT_ITEMS_H
#define LIB_INPUT_ITEMS_H

#include "lib/core/buffer.h"
#include "lib/core/grid.h"
#include "lib/core/placement.h"

typedef enum {
    ITEM_GRIDS,   /* a run of whole grids of one shape */
    ITEM_BAND,    /* some rows of a grid that spans several chunks */
    ITEM_MESSAGE, /* an error, a warning or a note */
    ITEM_ANSWER   /* an answer that the input records for the grid before */
} ItemKind;

/* A Fault without its text, which is stored apart because most texts are short or repeated. */
typedef struct {
    tetro_event_kind kind;
    tetro_status status;
    uint64_t line;
    uint64_t column;
    size_t text; /* an offset in `texts` */
} Message;

typedef struct {
    ItemKind kind;
    bool ends_grid;       /* whether a band is the last of its grid */
    uint32_t first_row;   /* the row of its grid at which a band starts */
    uint32_t lines_apart; /* the lines from one grid of a run to the next */
    uint64_t line;        /* where its grid or record starts */
    size_t grids_before;  /* the grids and bands in the chunk's earlier items */
    union {
        Stack grids;
        struct {
            Band band;
            Placement best; /* set when the band is solved */
        };
        Message message;
        int64_t answer;
    };
} Item;

typedef struct {
    Buffer items;
    size_t count;
    size_t grid_count;  /* the grids and bands in all the items */
    bool out_of_memory; /* an item could not be added, so the list is incomplete */

    /* The results of a run start at index `grids_before` of these. */
    Buffer sums;  /* int64_t */
    Buffer spots; /* Spot */

    Buffer texts; /* of the messages, each ended by a NUL */
    size_t texts_size;
    size_t latest_text; /* an offset in them */

    /* The rows from earlier chunks that the first band needs. */
    Buffer above_cells;
    Grid above;
} Items;

/* Empties the list, and keeps its memory. */
void items_clear(Items *items);
void items_free(Items *items);

ALWAYS_INLINE Item *item_at(const Items *items, size_t index) {
    return (Item *)items->items.data + index;
}

/* The memory that the items take. It can be many times the size of the input that they came from.
 */
ALWAYS_INLINE size_t items_bytes(const Items *items) {
    return items->count * sizeof(Item) + items->texts_size;
}

/* Returns the new item for the caller to complete, or null if memory has run out. */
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

void items_add_message(Items *items, tetro_event_kind kind, uint64_t line, const Fault *fault);

#endif
