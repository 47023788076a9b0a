/* Takes one chunk through the steps that follow cutting, and keeps the threads in order where a
 * step needs that. pipeline.h lists the steps. */
#include "lib/batch/pipeline.h"

/* ---- Delivering, on the calling thread ---- */

void retire_oldest(Pipeline *pipeline) {
    Slot *const slot = slot_of(pipeline, pipeline->delivered);
    if (!slot->dropped) {
        pipeline->row_bytes = slot->row_bytes;
        pipeline->item_bytes = items_bytes(&slot->items);
        pipeline->spent = slot->chunk.end_offset;
        if (!deliver(&pipeline->delivery, slot)) {
            end_waiting(&pipeline->waiting);
        }
    } else if (!pipeline->rewound) {
        cutter_rewind(&pipeline->cutter, &slot->chunk);
        pipeline->rewound = true;
        pipeline->cut_all = false;
        /* A ring's worth of chunks is now read in order, so at most half of all are ever dropped.
         */
        pipeline->ranges_from = pipeline->cut + pipeline->ring_size;
    }
    /* A slot keeps its memory for its next chunk, unless that is over twice its share of the
     * budget. */
    if (pipeline->ring_size > 1 &&
        items_bytes(&slot->items) > (size_t)2 * BYTES_IN_FLIGHT / pipeline->ring_size) {
        items_free(&slot->items);
    }
    publish(&pipeline->waiting, &pipeline->delivered, pipeline->delivered + 1, 1);
}

/* ---- Waiting. These return false if the run ends first. ---- */

/* Waits until `count` chunks, which must have been framed, are delivered. Only the calling thread
 * can deliver, so it does that instead of waiting. */
static bool await_deliveries(Pipeline *pipeline, uint32_t thread, uint64_t count) {
    if (thread != CALLING_THREAD) {
        return await(&pipeline->waiting, &pipeline->delivered, count, false);
    }
    while (pipeline->delivered < count) {
        if (!await(&pipeline->waiting, &slot_of(pipeline, pipeline->delivered)->solved, 1, true)) {
            return false;
        }
        retire_oldest(pipeline);
    }
    return !pipeline->waiting.over;
}

/* Waits until this chunk may be framed. Any earlier chunk may be waiting for deliveries. So to
 * avoid a deadlock, the calling thread wakes after each one is framed, and delivers what is due. */
static bool await_framer(Pipeline *pipeline, uint32_t thread, uint64_t number) {
    uint64_t next = thread == CALLING_THREAD ? pipeline->framed : number;
    for (; next <= number; next++) {
        if (!await(&pipeline->waiting, &pipeline->framed, next, pipeline->framed + 1 >= next) ||
            !await_deliveries(pipeline, thread, pipeline->deliveries_due)) {
            return false;
        }
    }
    return true;
}

/* ---- One chunk, on any thread ---- */

/* Until the framer knows how the rows are written, it must see each chunk of text before that is
 * scanned. Returns false if the run ends while the chunk waits for this. */
static bool scan_chunk(Pipeline *pipeline, uint32_t thread, uint64_t number) {
    tetro_solver *const solver = pipeline->solver;
    Slot *const slot = slot_of(pipeline, number);
    Chunk *const chunk = &slot->chunk;
    if (chunk->format != FORMAT_TEXT) {
        slot->row_bytes =
            chunk->size > 0 ? chunk->array.cols * type_size(chunk->array.format.type) : 0;
        return true;
    }
    if (!pipeline->knows_form && !await_framer(pipeline, thread, number)) {
        return false;
    }
    if (!pipeline->knows_form) { /* an earlier chunk may have settled it during the wait */
        pipeline->form = frame_preamble(&solver->framer, chunk, &slot->items);
        pipeline->knows_form = framer_knows_form(&solver->framer);
    }
    Lines *const lines = &solver->thread_states[thread].lines;
    slot->items.out_of_memory |=
        !scan_text(lines, solver->engine.routines, pipeline->form, chunk->bytes, chunk->size);
    /* A slice of a line does not show how long the rows are. */
    slot->row_bytes = chunk->line_goes_on ? 0 : chunk->size / MAX(lines->count, 1);
    return true;
}

/* Three bytes of bad text can make an error of 200 bytes, so a limit on the input in flight does
 * not bound memory. Chunks are therefore counted off in groups, whose items take about half the
 * budget. Only two groups may be in flight: framing a third waits until the first has been
 * delivered. */
static void limit_items(Pipeline *pipeline, const Items *items, uint64_t number) {
    pipeline->group_bytes += items_bytes(items);
    if (pipeline->group_bytes > BYTES_IN_FLIGHT / 2) {
        pipeline->deliveries_due = pipeline->group_start;
        pipeline->group_start = number + 1;
        pipeline->group_bytes = 0;
    }
}

/* A reference engine solves a grid whole, with the chunk that ends it, and that can take minutes.
 * Up to MANY_CELLS it takes a fraction of a second. */
static bool takes_long(const tetro_solver *solver, const Items *items) {
    enum { MANY_CELLS = 1 << 18 };
    uint64_t cells = 0;
    for (size_t i = 0; i < items->count && solver->engine.kind != TETRO_ENGINE_SIMD; i++) {
        const Item *const item = item_at(items, i);
        if (item->kind == ITEM_BAND || item->kind == ITEM_GRIDS) {
            const Grid *const grid =
                item->kind == ITEM_BAND ? &item->band.body : &item->grids.first;
            cells = MAX(cells, grid->rows * grid->cols);
        }
    }
    return cells > MANY_CELLS;
}

void process_chunk(Pipeline *pipeline, uint32_t thread, uint64_t number) {
    tetro_solver *const solver = pipeline->solver;
    ThreadState *const state = &solver->thread_states[thread];
    Slot *const slot = slot_of(pipeline, number);
    Chunk *const chunk = &slot->chunk;
    items_clear(&slot->items);
    const bool has_bytes = chunk->range.size == 0 ||
                           cutter_read_range(&pipeline->cutter.source, &state->range_bytes, chunk);
    if ((has_bytes && !scan_chunk(pipeline, thread, number)) ||
        !await_framer(pipeline, thread, number)) {
        return;
    }

    pipeline->dropping |= !has_bytes;
    slot->dropped = pipeline->dropping;
    if (!slot->dropped) {
        frame_chunk(&solver->framer, chunk, &state->lines, &slot->items);
        slot->gives_up = solver->framer.sink.stopped;
        limit_items(pipeline, &slot->items, number);
    }
    /* Two threads may be waiting for this: that of the next chunk, and the calling thread. */
    publish(&pipeline->waiting, &pipeline->framed, number + 1, 2);

    /* The calling thread delivers the earlier answers before it starts on a slow grid. */
    if (thread == CALLING_THREAD && takes_long(solver, &slot->items) &&
        !await_deliveries(pipeline, thread, number)) {
        return;
    }
    if (!slot->dropped) {
        solve_items(solver, &state->scratch, slot);
    }
    /* Releasing comes last, so that no other chunk waits for it. By then the slot may be in use
     * again. */
    const ByteRange spent = slot->spent;
    publish(&pipeline->waiting, &slot->solved, 1, 1);
    if (spent.size > 0) {
        pipeline->release(pipeline->delivery.context, (size_t)spent.offset, spent.size);
    }
}

bool process_next(Pipeline *pipeline, uint32_t thread) {
    uint64_t number = pipeline->claimed;
    while (number < pipeline->cut && thread < pipeline->active_threads) {
        if (atomic_compare_exchange_weak(&pipeline->claimed, &number, number + 1)) {
            process_chunk(pipeline, thread, number);
            return true;
        }
    }
    return false;
}
