/* Solves a chunk's items, and then delivers their results as events to the user's callback. */
#include "lib/batch/pipeline.h"

/* ---- Solving, on any thread ---- */

static Results results_of(const Items *items, const Item *item) {
    return results_from((Results){items->sums.data, items->spots.data}, item->grids_before);
}

/* Keeps the first `solved` grids of the item, and replaces all that follows them with the error. */
COLD static void fail_item(const tetro_solver *solver, Slot *slot, const Item *item, size_t solved,
                           Fault *fault) {
    Items *const items = &slot->items;
    const uint64_t line = item->line + solved * item->lines_apart;
    items->count = (size_t)(item - item_at(items, 0));
    if (solved > 0) {
        item_at(items, items->count++)->grids.count = solved;
    }
    note_giving_up(solver->options.flags & TETRO_KEEP_GOING, fault);
    items->out_of_memory = false; /* any such failure came later in the chunk than this error */
    items_add_message(items, TETRO_EVENT_ERROR, line, fault);
    slot->gives_up = true;
}

static void solve_item(const tetro_solver *solver, Buffer *scratch, Slot *slot, Item *item) {
    const Engine *const engine = &solver->engine;
    const Origin origin = {item->first_row, slot->chunk.array.is_stack,
                           slot->chunk.first_grid + item->grids_before};
    Fault fault;
    if (item->kind == ITEM_GRIDS) {
        const size_t solved = solve_stack(engine, scratch, &item->grids, origin,
                                          results_of(&slot->items, item), &fault);
        if (solved < item->grids.count) {
            fail_item(solver, slot, item, solved, &fault);
        }
    } else if (item->kind == ITEM_BAND &&
               !solve_band(engine, scratch, &item->band, origin, &item->best, &fault)) {
        fail_item(solver, slot, item, 0, &fault);
    }
}

/* Collects small grids from the items at `index` and after, so that they can be solved together in
 * lanes. Returns the index of the first item that it did not take. Answers and messages are stepped
 * over, and a run too long for one group is left to solve_item. */
static size_t gather(const Items *items, size_t index, size_t lane_count, Group *group) {
    group->count = 0;
    for (; index < items->count; index++) {
        const Item *const item = item_at(items, index);
        if (item->kind == ITEM_BAND) {
            break;
        }
        if (item->kind != ITEM_GRIDS) {
            continue;
        }
        const Stack *const run = &item->grids;
        if (group->count + run->count > lane_count || !group_add(group, &run->first, lane_count)) {
            break;
        }
        for (size_t i = 1; i < run->count; i++) {
            const Grid grid = stack_grid(run, i);
            group_add(group, &grid, lane_count);
        }
    }
    return index;
}

void solve_items(const tetro_solver *solver, Buffer *scratch, Slot *slot) {
    const Engine *const engine = &solver->engine;
    Items *const items = &slot->items;
    if (!buffer_reserve(&items->sums, items->grid_count * sizeof(int64_t)) ||
        (engine->find_place && !buffer_reserve(&items->spots, items->grid_count * sizeof(Spot)))) {
        items->count = 0;
        items->out_of_memory = true;
        return;
    }
    const bool gathers = engine->kind == TETRO_ENGINE_SIMD && slot->chunk.format == FORMAT_TEXT;
    Group group;
    for (size_t index = 0; index < items->count;) {
        const Results results = results_of(items, item_at(items, index));
        const size_t end =
            gathers ? gather(items, index, engine->routines->lane_count, &group) : index;
        if (end > index && (group.count == 0 || solve_group(engine, scratch, &group, results))) {
            index = end;
            continue;
        }
        do {
            solve_item(solver, scratch, slot, item_at(items, index++));
        } while (index < MIN(end, items->count));
    }
}

/* ---- Delivering, on the calling thread. These return false if the run is over. ---- */

COLD static bool stop(Delivery *delivery, tetro_status status) {
    solver_fail_with(delivery->solver, status, 0);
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

static bool deliver_message(Delivery *delivery, const Items *items, const Message *message) {
    tetro_solver *const solver = delivery->solver;
    if (message->status != TETRO_BAD_DATA) {
        return stop(delivery, message->status);
    }
    const bool is_error = message->kind == TETRO_EVENT_ERROR;
    /* A file that is being rewritten may read as bad data. The change is then the error to report.
     */
    if (is_error && delivery->file && !descriptor_is_intact(delivery->file)) {
        return stop(delivery, TETRO_READ_FAILED);
    }
    delivery->records += is_error;
    const tetro_error error = {is_error ? delivery->records : 0, message->line, message->column,
                               (const char *)items->texts.data + message->text};
    if (is_error && solver->fault.status == TETRO_OK) {
        Fault first;
        fault_at(&first, error.line, error.column, "%s", error.message);
        solver_fail(solver, &first, error.grid);
    }
    delivery->event.error = &error;
    const bool accepted = send(delivery, message->kind);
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
            accepted = deliver_message(delivery, items, &item->message);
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
