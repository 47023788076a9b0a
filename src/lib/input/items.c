/* Stores the messages among a chunk's items, and resets and frees the list. */
#include "lib/input/items.h"

#include <string.h>

void items_clear(Items *items) {
    items->count = 0;
    items->grid_count = 0;
    items->texts_size = 0;
    items->out_of_memory = false;
}

void items_free(Items *items) {
    buffer_free(&items->items);
    buffer_free(&items->sums);
    buffer_free(&items->spots);
    buffer_free(&items->texts);
    buffer_free(&items->above_cells);
}

/* Bad input tends to give one message many times over, so a repeated text is stored only once. */
void items_add_message(Items *items, tetro_event_kind kind, uint64_t line, const Fault *fault) {
    const size_t size = strlen(fault->message) + 1;
    items->out_of_memory |= !buffer_reserve(&items->texts, items->texts_size + size);
    Item *const item = items_add(items, ITEM_MESSAGE, line);
    if (!item) {
        return;
    }
    char *const texts = items->texts.data;
    if (items->texts_size == 0 || strcmp(texts + items->latest_text, fault->message) != 0) {
        items->latest_text = items->texts_size;
        memcpy(texts + items->latest_text, fault->message, size);
        items->texts_size += size;
    }
    item->message = (Message){kind, fault->status, fault->line, fault->column, items->latest_text};
}
