#include "lib/batch/solve_items.h"

typedef struct {
    const tetro_solver *solver;
    Worker *worker;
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
            solve_stack(engine, solving->worker, &item->grids, origin,
                        results_from(solving->results, item->grids_before), &fault);
        if (solved < item->grids.count) {
            fail_item(solving, item, solved, &fault);
        }
    } else if (item->kind == ITEM_BAND &&
               !solve_band(engine, solving->worker, &item->band, origin, &item->best, &fault)) {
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

void solve_items(const tetro_solver *solver, Worker *worker, Slot *slot) {
    const Engine *const engine = &solver->engine;
    Items *const items = &slot->items;
    if (!items_reserve_results(items, engine->find_place)) {
        return;
    }
    const Solving solving = {solver, worker, slot, {items->sums.data, items->spots.data}};
    const bool gathers = engine->kind == TETRO_ENGINE_SIMD && slot->chunk.format == FORMAT_TEXT;
    Group group;
    for (size_t index = 0; index < items->count;) {
        const Results results = results_from(solving.results, item_at(items, index)->grids_before);
        const size_t end =
            gathers ? gather(items, index, engine->routines->lane_count, &group) : index;
        if (end > index &&
            (group.count == 0 || solve_group(engine, &worker->scratch, &group, results))) {
            index = end;
            continue;
        }
        do {
            solve_item(&solving, item_at(items, index++));
        } while (index < MIN(end, items->count));
    }
}
