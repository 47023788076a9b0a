#include "lib/batch/results.h"

/* ---- Solving, on any thread ---- */

typedef struct {
    const tetro_solver *solver;
    ThreadState *state;
    Slot *slot;
    Results results;
} Solving;

/* Ends the slot's items with an error, after `solved` of the item's grids. */
COLD static void fail_item(const Solving *solving, const Item *item, size_t solved, Fault *fault) {
    Items *const items = &solving->slot->items;
    const uint64_t line = item->line + solved * item->lines_apart;
    items->count = (size_t)(item - item_at(items, 0));
    if (solved > 0) {
        item_at(items, items->count++)->grids.count = solved;
    }
    note_giving_up(solving->solver->keep_going, fault);
    items->out_of_memory = false; /* that was later in the chunk */
    items_add_fault(items, ITEM_ERROR, line, fault);
    solving->slot->gives_up = true;
}

static Origin origin_of(const Chunk *chunk, const Item *item) {
    return (Origin){item->first_row, chunk->array.is_stack, chunk->first_grid + item->grids_before};
}

static void solve_item(const Solving *solving, Item *item) {
    const Engine *const engine = &solving->solver->engine;
    const Origin origin = origin_of(&solving->slot->chunk, item);
    Fault fault;
    if (item->kind == ITEM_GRIDS) {
        const size_t solved =
            solve_stack(engine, solving->state, &item->grids, origin,
                        results_from(solving->results, item->grids_before), &fault);
        if (solved < item->grids.count) {
            fail_item(solving, item, solved, &fault);
        }
    } else if (item->kind == ITEM_BAND &&
               !solve_band(engine, solving->state, &item->band, origin, &item->best, &fault)) {
        fail_item(solving, item, 0, &fault);
    }
}

/* Fills the group with the grids of items from `index` on, and returns the end of those items. A
 * run that fills a group by itself is left to solve_item. Answers and notes do not part grids. */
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

void solve_items(const tetro_solver *solver, ThreadState *state, Slot *slot) {
    const Engine *const engine = &solver->engine;
    Items *const items = &slot->items;
    if (!items_reserve_results(items, engine->find_place)) {
        return;
    }
    const Solving solving = {solver, state, slot, {items->sums.data, items->spots.data}};
    const bool gathers = engine->kind == TETRO_ENGINE_SIMD && slot->chunk.format == FORMAT_TEXT;
    Group group;
    for (size_t index = 0; index < items->count;) {
        const Results results = results_from(solving.results, item_at(items, index)->grids_before);
        const size_t end =
            gathers ? gather(items, index, engine->routines->lane_count, &group) : index;
        if (end > index &&
            (group.count == 0 || solve_group(engine, &state->scratch, &group, results))) {
            index = end;
            continue;
        }
        do {
            solve_item(&solving, item_at(items, index++));
        } while (index < MIN(end, items->count));
    }
}

/* ---- Delivering, on the calling thread ---- */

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
    /* A file that is being rewritten may well read as bad data, but that is not the cause. */
    if (is_error && delivery->file && !descriptor_is_intact(delivery->file)) {
        return stop(delivery, TETRO_READ_FAILED);
    }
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
