#include "lib/input/items.h"

void items_clear(Items *items) {
    items->count = 0;
    items->fault_count = 0;
    items->out_of_memory = false;
}

void items_free(Items *items) {
    buffer_free(&items->items);
    buffer_free(&items->faults);
    buffer_free(&items->above_cells);
}

bool items_set_fault(Items *items, Item *item, const Fault *fault) {
    if (!buffer_reserve(&items->faults, (items->fault_count + 1) * sizeof(Fault))) {
        items->count = (size_t)(item - item_at(items, 0));
        items->out_of_memory = true;
        return false;
    }
    item->kind = ITEM_ERROR;
    item->fault = items->fault_count++;
    ((Fault *)items->faults.data)[item->fault] = *fault;
    return true;
}

void items_add_fault(Items *items, ItemKind kind, uint64_t line, const Fault *fault) {
    Item *const item = items_add(items, kind, line);
    if (item && items_set_fault(items, item, fault)) {
        item->kind = kind;
    }
}
