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

static bool deliver_grids(Delivery *delivery, const Items *items, const Item *item) {
    const Engine *const engine = &delivery->solver->engine;
    tetro_event *const event = &delivery->event;
    const int64_t *const sums = (const int64_t *)items->sums.data + item->grids_before;
    event->rows = item->grids.first.rows;
    event->cols = item->grids.first.cols;
    for (size_t index = 0; index < item->grids.count; index++, event->line += item->lines_apart) {
        event->result.sum = sums[index];
        if (engine->find_place) {
            const Spot spot = ((const Spot *)items->spots.data)[item->grids_before + index];
            const Placement best = placement_at(sums[index], spot);
            event->result = placement_result(&best);
        }
        if (event->view) {
            const Grid grid = stack_grid(&item->grids, index);
            delivery->view = view_of_grid(&grid);
        }
        delivery->records++;
        if (!send(delivery, TETRO_EVENT_RESULT)) {
            return false;
        }
    }
    return true;
}

static bool deliver_band(Delivery *delivery, const Item *item) {
    if (item->first_row == 0 || placement_beats(&item->best, &delivery->best)) {
        delivery->best = item->best;
    }
    if (!item->ends_grid) {
        return true;
    }
    tetro_event *const event = &delivery->event;
    event->rows = item->first_row + band_rows(&item->band);
    event->cols = item->band.body.cols;
    set_result(&delivery->solver->engine, &delivery->best, &event->result);
    delivery->view = view_of_grid(&item->band.body);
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
        if (LIKELY(item->kind == ITEM_GRIDS)) {
            accepted = deliver_grids(delivery, items, item);
        } else if (item->kind == ITEM_BAND) {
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
