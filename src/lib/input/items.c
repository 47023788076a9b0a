#include "lib/input/items.h"

#include <string.h>

void items_clear(Items *items) {
    items->count = 0;
    items->grid_count = 0;
    items->fault_bytes = 0;
    items->out_of_memory = false;
}

void items_free(Items *items) {
    buffer_free(&items->items);
    buffer_free(&items->sums);
    buffer_free(&items->spots);
    buffer_free(&items->faults);
    buffer_free(&items->above_cells);
}

void items_add_fault(Items *items, ItemKind kind, uint64_t line, const Fault *fault) {
    items->out_of_memory |= !buffer_reserve(&items->faults, items->fault_bytes + sizeof(Fault));
    Item *const item = items_add(items, kind, line);
    if (item) {
        item->fault = items->fault_bytes;
        memcpy((char *)items->faults.data + item->fault, fault, sizeof *fault);
        const size_t used = offsetof(Fault, message) + strlen(fault->message) + 1;
        items->fault_bytes += (used + _Alignof(Fault) - 1) / _Alignof(Fault) * _Alignof(Fault);
    }
}

bool items_reserve_results(Items *items, bool with_spots) {
    if (buffer_reserve(&items->sums, items->grid_count * sizeof(int64_t)) &&
        (!with_spots || buffer_reserve(&items->spots, items->grid_count * sizeof(Spot)))) {
        return true;
    }
    items->count = 0;
    items->out_of_memory = true;
    return false;
}
