#include "lib/batch/delivery.h"

COLD static bool stop(Delivery *delivery, tetro_status status) {
    Fault fault;
    fault_of(&fault, status);
    solver_fail(delivery->solver, &fault, 0);
    return false;
}

ALWAYS_INLINE bool send(Delivery *delivery, tetro_event_kind kind) {
    delivery->event.kind = (int32_t)kind;
    delivery->event.grid = delivery->records;
    return delivery->on_event(delivery->context, &delivery->event) == 0 ||
           stop(delivery, TETRO_CANCELLED);
}

ALWAYS_INLINE bool deliver_band(Delivery *delivery, const Item *item) {
    const Placement *best = &item->best;
    if (item->first_row > 0 && !placement_beats(best, &delivery->best)) {
        best = &delivery->best;
    }
    if (!item->ends_grid) {
        delivery->best = *best;
        return true;
    }
    tetro_event *const event = &delivery->event;
    event->rows = item->first_row + band_rows(&item->band);
    event->cols = item->band.body.cols;
    set_result(&delivery->solver->engine, best, &event->result);
    if (delivery->solver->gives_views) {
        delivery->view = view_of_grid(&item->band.body);
        event->view = &delivery->view;
    }
    delivery->records++;
    return send(delivery, TETRO_EVENT_RESULT);
}

static bool deliver_fault(Delivery *delivery, const Item *item, const Fault *fault) {
    tetro_solver *const solver = delivery->solver;
    if (fault->status != TETRO_BAD_DATA) {
        return stop(delivery, fault->status);
    }
    const bool is_error = item->kind == ITEM_ERROR;
    delivery->records += is_error;
    const tetro_error error = {is_error ? delivery->records : 0, fault->line, fault->column,
                               fault->message};
    if (is_error && solver->fault.status == TETRO_OK) {
        solver_fail(solver, fault, error.grid);
    }
    delivery->event.error = &error;
    const tetro_event_kind remark =
        item->kind == ITEM_NOTE ? TETRO_EVENT_NOTE : TETRO_EVENT_WARNING;
    const bool accepted = send(delivery, is_error ? TETRO_EVENT_ERROR : remark);
    delivery->event.error = NULL;
    return accepted;
}

bool deliver(Delivery *delivery, const Slot *slot) {
    const Items *const items = &slot->items;
    for (size_t index = 0; index < items->count; index++) {
        const Item *const item = item_at(items, index);
        delivery->event.line = item->line;
        bool accepted = false;
        if (LIKELY(item->kind == ITEM_BAND)) {
            accepted = deliver_band(delivery, item);
        } else if (item->kind == ITEM_ANSWER) {
            delivery->event.answer = item->answer;
            accepted = send(delivery, TETRO_EVENT_ANSWER);
        } else {
            accepted = deliver_fault(delivery, item, fault_of_item(items, item));
        }
        if (!accepted) {
            return false;
        }
    }
    if (items->out_of_memory) {
        return stop(delivery, TETRO_NO_MEMORY);
    }
    if (slot->gives_up) {
        return false;
    }
    delivery->event.offset = slot->chunk.end_offset;
    return send(delivery, TETRO_EVENT_PROGRESS) && !slot->chunk.last;
}
