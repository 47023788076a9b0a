/* Solves a batch, in the same steps for any input and any number of threads.
 *
 *   cut      on the calling thread, into a ring of slots; of a file or a buffer, only a byte range
 *   read     a byte range, on any thread, into that thread's own memory
 *   scan     on the same thread
 *   frame    on the same thread, when the chunk before has been framed
 *   solve    on the same thread, while the cells are still in its cache
 *   deliver  on the calling thread, in order
 *
 * The calling thread waits for input only when the ring is empty. So every answer is out before a
 * read blocks, and no read is waiting when an error ends the run.
 *
 * Byte ranges are a fast path. If one cannot be read, it and the chunks after it are dropped, and
 * the calling thread reads those bytes as it would a stream's. Only it reports a failed read. */
#include "lib/batch/helpers.h"
#include "lib/batch/results.h"

#include <errno.h>
#include <unistd.h>

/* The input that the ring may hold, unless its threads or LEAST_RING_SIZE need more. Each slot and
 * each thread keeps memory in step with the chunks that it has had, so this bounds all of it. */
enum { BYTES_IN_FLIGHT = 16 << 20, LEAST_RING_SIZE = 4 };

/* Each release of a mapping's pages interrupts the other threads, so they are few. */
enum { RELEASE_STEP = 8 << 20 };

/* What only the calling thread uses. */
typedef struct {
    Cutter cutter;
    Delivery delivery;
    size_t row_bytes;  /* of the latest chunk to be delivered */
    size_t item_bytes; /* the same */
    bool cut_all;
    bool helpers_started;
    uint32_t helpers;
    bool rewound;         /* so nothing is cut until the dropped chunks have left the ring */
    uint64_t ranges_from; /* the first chunk that may be a byte range */
    uint64_t spent;       /* the bytes of input that are delivered */
    uint64_t released;    /* those that a slot has been given to release */
} Caller;

typedef struct {
    tetro_solver *solver;
    Caller *caller;
    const Source *source;
    tetro_release_fn *release; /* may be null */
    void *context;

    /* Only the thread whose chunk is next to be framed touches these. */
    Framer framer;
    bool dropping;
    uint64_t group_start; /* see limit_items */
    size_t group_bytes;

    _Atomic bool knows_form; /* so `form` is set for good */
    RowForm form;

    /* These three change only while the ring is empty. */
    uint64_t ring_start; /* the chunk in slot 0 */
    size_t ring_size;
    Counter active_threads; /* the threads from this index on take no chunk */

    /* Counts of chunks, so each is also the number of the next chunk for that step. */
    Counter cut;
    Counter claimed;
    Counter framed;
    Counter delivered;
    Counter deliveries_due; /* no further chunk is framed until so many have been delivered */
    Waiting waiting;
} Pipeline;

static Slot *slot_of(const Pipeline *pipeline, uint64_t chunk) {
    return &pipeline->solver->slots[(chunk - pipeline->ring_start) % pipeline->ring_size];
}

/* ---- Delivering, on the calling thread ---- */

/* Has the cutter go back to a chunk that was dropped. */
static void rewind_to(const Pipeline *pipeline, Caller *caller, const Chunk *chunk) {
    cutter_rewind(&caller->cutter, chunk);
    caller->rewound = true;
    caller->cut_all = false;
    /* At most half of the chunks are then ever dropped, whatever the input. */
    caller->ranges_from = pipeline->cut + pipeline->ring_size;
}

/* Takes the oldest chunk, which must be solved, out of the ring. This may end the run. */
static void retire(Pipeline *pipeline, Slot *slot) {
    Caller *const caller = pipeline->caller;
    if (!slot->dropped) {
        caller->row_bytes = slot->row_bytes;
        caller->item_bytes = items_bytes(&slot->items);
        caller->spent = slot->chunk.end_offset;
        if (!deliver(&caller->delivery, slot)) {
            end_waiting(&pipeline->waiting);
        }
    } else if (!caller->rewound) {
        rewind_to(pipeline, caller, &slot->chunk);
    }
    /* A slot keeps its memory for the next chunk, but not if the whole ring could not afford it. */
    if (pipeline->ring_size > 1 &&
        items_bytes(&slot->items) > (size_t)2 * BYTES_IN_FLIGHT / pipeline->ring_size) {
        items_free(&slot->items);
    }
    publish(&pipeline->waiting, &pipeline->delivered, pipeline->delivered + 1, 1);
}

/* ---- Waiting. These return false if the run ends first. ---- */

static bool is_calling_thread(const Pipeline *pipeline, const ThreadState *state) {
    return state == pipeline->solver->thread_states;
}

/* So many chunks must have been framed. The calling thread delivers them itself. */
static bool await_deliveries(Pipeline *pipeline, const ThreadState *state, uint64_t count) {
    if (!is_calling_thread(pipeline, state)) {
        return await(&pipeline->waiting, &pipeline->delivered, count, false);
    }
    while (pipeline->delivered < count) {
        Slot *const oldest = slot_of(pipeline, pipeline->delivered);
        if (!await(&pipeline->waiting, &oldest->solved, 1, true)) {
            return false;
        }
        retire(pipeline, oldest);
    }
    return !pipeline->waiting.over;
}

/* Waits until this chunk may be framed. Any chunk before it may be waiting for deliveries, so the
 * calling thread follows them one by one, and delivers what is due. */
static bool await_framer(Pipeline *pipeline, const ThreadState *state, uint64_t number) {
    uint64_t next = is_calling_thread(pipeline, state) ? pipeline->framed : number;
    for (; next <= number; next++) {
        if (!await(&pipeline->waiting, &pipeline->framed, next, pipeline->framed + 1 >= next) ||
            !await_deliveries(pipeline, state, pipeline->deliveries_due)) {
            return false;
        }
    }
    return true;
}

/* ---- One chunk, on any thread ---- */

/* Returns false if the run ends first. */
static bool learn_form(Pipeline *pipeline, const ThreadState *state, uint64_t number,
                       RowForm *form) {
    Slot *const slot = slot_of(pipeline, number);
    if (!pipeline->knows_form && !await_framer(pipeline, state, number)) {
        return false;
    }
    if (pipeline->knows_form) {
        *form = pipeline->form;
        return true;
    }
    *form = pipeline->form = frame_preamble(&pipeline->framer, &slot->chunk, &slot->items);
    pipeline->knows_form = framer_knows_form(&pipeline->framer);
    return true;
}

/* Returns false if the run ends first. */
static bool scan_chunk(Pipeline *pipeline, ThreadState *state, Slot *slot, uint64_t number) {
    const Chunk *const chunk = &slot->chunk;
    if (chunk->format != FORMAT_TEXT) {
        slot->row_bytes =
            chunk->size > 0 ? chunk->array.cols * type_size(chunk->array.format.type) : 0;
        return true;
    }
    RowForm form;
    if (!learn_form(pipeline, state, number, &form)) {
        return false;
    }
    slot->items.out_of_memory |= !scan_text(&state->lines, pipeline->solver->engine.routines, form,
                                            chunk->bytes, chunk->size);
    /* A slice of a line says nothing of rows. */
    slot->row_bytes = chunk->line_goes_on ? 0 : chunk->size / MAX(state->lines.count, 1);
    return true;
}

/* Three bytes of bad text can make an error of 200 bytes, so a limit on the input in flight does
 * not bound memory. The chunks are therefore counted off in groups, by the size of their items. A
 * group starts only when the one before the last has been delivered. */
static void limit_items(Pipeline *pipeline, const Items *items, uint64_t number) {
    pipeline->group_bytes += items_bytes(items);
    if (pipeline->group_bytes > BYTES_IN_FLIGHT / 2) {
        pipeline->deliveries_due = pipeline->group_start;
        pipeline->group_start = number + 1;
        pipeline->group_bytes = 0;
    }
}

/* A reference engine can take minutes over a grid that earlier chunks have gathered. Up to this
 * size it takes a fraction of a second. */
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

static void process(Pipeline *pipeline, ThreadState *state, uint64_t number) {
    Slot *const slot = slot_of(pipeline, number);
    Chunk *const chunk = &slot->chunk;
    items_clear(&slot->items);
    const bool has_bytes =
        chunk->range.size == 0 || cutter_read_range(pipeline->source, &state->range_bytes, chunk);
    if ((has_bytes && !scan_chunk(pipeline, state, slot, number)) ||
        !await_framer(pipeline, state, number)) {
        return;
    }

    pipeline->dropping |= !has_bytes;
    slot->dropped = pipeline->dropping;
    if (!slot->dropped) {
        frame_chunk(&pipeline->framer, chunk, &state->lines, &slot->items);
        slot->gives_up = framer_has_stopped(&pipeline->framer);
        limit_items(pipeline, &slot->items, number);
    }
    /* The next chunk's thread may be waiting for this, and the calling thread too. */
    publish(&pipeline->waiting, &pipeline->framed, number + 1, 2);

    /* The calling thread must not leave earlier answers waiting while it solves for long. */
    if (is_calling_thread(pipeline, state) && takes_long(pipeline->solver, &slot->items) &&
        !await_deliveries(pipeline, state, number)) {
        return;
    }
    if (!slot->dropped) {
        solve_items(pipeline->solver, state, slot);
    }
    /* This comes last, so that no other chunk waits for it; the slot is not ours by then. */
    const size_t spent_from = slot->spent_from;
    const size_t spent_size = slot->spent_size;
    publish(&pipeline->waiting, &slot->solved, 1, 1);
    if (spent_size > 0) {
        pipeline->release(pipeline->context, spent_from, spent_size);
    }
}

/* Returns false if every chunk that has been cut is taken, or the thread may take none. */
static bool process_next(Pipeline *pipeline, uint32_t thread) {
    uint64_t number = pipeline->claimed;
    while (number < pipeline->cut && thread < pipeline->active_threads) {
        if (atomic_compare_exchange_weak(&pipeline->claimed, &number, number + 1)) {
            process(pipeline, &pipeline->solver->thread_states[thread], number);
            return true;
        }
    }
    return false;
}

/* A helper that finds no chunk sleeps, since whatever feeds the input may need its CPU. */
static void help(void *context, uint32_t thread) {
    Pipeline *const pipeline = context;
    while (await(&pipeline->waiting, &pipeline->active_threads, thread + 1, false) &&
           await(&pipeline->waiting, &pipeline->cut, pipeline->claimed + 1, false)) {
        process_next(pipeline, thread);
    }
}

/* ---- Cutting, on the calling thread ---- */

/* Each band repeats three rows of the last, so chunks grow with the rows: to many rows while that
 * stays in cache, and beyond that to a few. Very short rows mean many lines and grids to keep
 * track of, so those chunks shrink. A reference engine takes no bands, and a chunk's answers wait
 * for each other, so its chunks never grow. */
static size_t chunk_bytes(const tetro_solver *solver, size_t row_bytes) {
    const Tuning *const tuning = &solver->tuning;
    const size_t many_rows = MIN(tuning->rows_per_chunk * row_bytes, LARGEST_SHARED_CHUNK / 2);
    const size_t few_rows = MIN(tuning->rows_per_chunk / 4 * row_bytes, 4 * LARGEST_SHARED_CHUNK);
    const size_t usual =
        row_bytes > 0 && row_bytes < 64 ? (tuning->chunk_bytes + 3) / 4 : tuning->chunk_bytes;
    return solver->engine.kind == TETRO_ENGINE_SIMD ? MAX(usual, MAX(many_rows, few_rows)) : usual;
}

/* Threads pay only for much input that comes faster than one thread can take it. */
static void consider_helpers(Pipeline *pipeline, Caller *caller, const Chunk *chunk) {
    tetro_solver *const solver = pipeline->solver;
    const Source *const source = &caller->cutter.source;
    const bool plenty = MAX(source->size, source->bytes_read) >= solver->tuning.threads_from;
    const bool flowing = chunk->size > chunk_bytes(solver, caller->row_bytes) / 4 * 3;
    if (solver->threads > 1 && !solver->gives_views && !caller->helpers_started && plenty &&
        flowing && !chunk->last) {
        caller->helpers_started = true;
        caller->helpers = helpers_start(solver, help, pipeline);
    }
}

size_t fitting_ring_size(const Tuning *tuning, size_t threads, size_t wanted) {
    const size_t bytes = MAX(BYTES_IN_FLIGHT, 2 * threads * tuning->chunk_bytes);
    return threads == 1 ? 1 : MIN(MAX(bytes / wanted, LEAST_RING_SIZE), threads * SLOTS_PER_THREAD);
}

/* Byte ranges gain nothing with no helper, or with a chunk too large to share. Nor may a text's
 * first chunks be ranges: those change the framer before they are scanned, to learn the form of the
 * rows, and a chunk that is dropped and cut again would change it twice. */
static bool may_cut_range(const Pipeline *pipeline, const Caller *caller, size_t wanted) {
    return caller->helpers > 0 && wanted <= LARGEST_SHARED_CHUNK &&
           pipeline->cut >= caller->ranges_from &&
           (caller->cutter.format == FORMAT_NPY || pipeline->knows_form);
}

static void hand_over_spent_bytes(const Pipeline *pipeline, Caller *caller, Slot *slot) {
    const uint64_t end = pipeline->release ? caller->spent - caller->spent % RELEASE_STEP : 0;
    slot->spent_from = (size_t)caller->released;
    slot->spent_size = (size_t)(end - caller->released);
    caller->released = end;
}

/* Only an empty ring can change its size. Each thread needs two slots to keep busy, so a small ring
 * leaves some threads idle. */
static void restart_ring(Pipeline *pipeline, Caller *caller, size_t size) {
    pipeline->ring_start = pipeline->cut;
    pipeline->ring_size = size;
    pipeline->dropping = caller->rewound = false;
    publish(&pipeline->waiting, &pipeline->active_threads, (size + 1) / 2, MAX_THREADS);
}

/* A ring of the wrong size takes no chunk, so that it drains and restarts. Draining idles threads,
 * so it is done only for a ring that is half as large again as would fit, or half the size. */
static bool ring_has_room(const Pipeline *pipeline, size_t fitting) {
    const size_t size = pipeline->ring_size;
    const bool fits = size <= fitting + fitting / 2 && 2 * size > fitting;
    return fits && pipeline->cut - pipeline->delivered < size;
}

/* A chunk runs on to the end of a line, so it may take twice its share of the ring. */
static size_t largest_shared_chunk(const Pipeline *pipeline, size_t wanted) {
    const size_t share = BYTES_IN_FLIGHT / MAX(pipeline->ring_size, 1);
    return MIN(2 * MAX(share, wanted), LARGEST_SHARED_CHUNK);
}

/* The chunk is claimed before it is published, so no helper can take it. Thus only slot 0 and the
 * calling thread's memory ever grow to hold a chunk that is too large to share. */
static void process_alone(Pipeline *pipeline, Caller *caller, const Slot *slot) {
    const uint64_t number = pipeline->cut;
    pipeline->claimed = number + 1;
    pipeline->cut = number + 1;
    consider_helpers(pipeline, caller, &slot->chunk);
    process(pipeline, &pipeline->solver->thread_states[0], number);
}

/* A lone chunk wakes no helper: the calling thread takes it while its bytes are in its cache. */
static void share_chunk(Pipeline *pipeline) {
    const uint64_t number = pipeline->cut;
    publish(&pipeline->waiting, &pipeline->cut, number + 1, number > pipeline->claimed);
}

/* Returns false if no chunk can be cut until the ring has moved on. */
static bool cut_next(Pipeline *pipeline, Caller *caller) {
    const tetro_solver *const solver = pipeline->solver;
    const bool is_empty = pipeline->cut == pipeline->delivered;
    const size_t wanted = chunk_bytes(solver, caller->row_bytes);
    const size_t fitting =
        fitting_ring_size(&solver->tuning, caller->helpers + 1, MAX(wanted, caller->item_bytes));
    if (is_empty) {
        restart_ring(pipeline, caller, fitting);
    }
    if (caller->cut_all || caller->rewound || !ring_has_room(pipeline, fitting)) {
        return false;
    }

    Slot *const slot = slot_of(pipeline, pipeline->cut);
    const size_t largest = largest_shared_chunk(pipeline, wanted);
    caller->cutter.cuts_ranges = may_cut_range(pipeline, caller, wanted);
    if (!cut_chunk(&caller->cutter, &slot->text, wanted, is_empty ? CUT_UNLIMITED : largest,
                   &slot->chunk)) {
        return false;
    }
    hand_over_spent_bytes(pipeline, caller, slot);
    slot->solved = 0;
    caller->cut_all = slot->chunk.last;

    if (is_empty && (caller->helpers == 0 || slot->chunk.size > largest)) {
        process_alone(pipeline, caller, slot);
    } else {
        share_chunk(pipeline);
    }
    return true;
}

/* ---- The run ---- */

/* Delivering comes first, then cutting, since no other thread can do either. */
static void caller_run(Pipeline *pipeline) {
    while (!pipeline->waiting.over) {
        const bool is_empty = pipeline->delivered == pipeline->cut;
        Slot *const oldest = slot_of(pipeline, pipeline->delivered);
        if (!is_empty && oldest->solved) {
            retire(pipeline, oldest);
        } else if (!cut_next(pipeline, pipeline->caller) && !process_next(pipeline, 0)) {
            await(&pipeline->waiting, &oldest->solved, 1, true);
        }
    }
}

tetro_status solve_source(tetro_solver *solver, Source source, tetro_release_fn *release,
                          tetro_event_fn *on_event, void *context) {
    solver_begin(solver);
    Caller caller = {.cutter = {.source = source,
                                .slices_lines = solver->layout == TETRO_LAYOUT_TOKENS,
                                .slow_engine = solver->engine.kind != TETRO_ENGINE_SIMD,
                                .utf16_staging = &solver->utf16_staging},
                     .delivery = {solver, on_event, context, .file = source.file}};
    caller.delivery.event.view = solver->gives_views ? &caller.delivery.view : NULL;
    Pipeline pipeline = {.solver = solver,
                         .caller = &caller,
                         .source = &source,
                         .release = release,
                         .context = context,
                         .ring_size = 1,
                         .waiting = WAITING_INITIALIZER};
    const FramerSettings settings = {solver->layout, solver->skips, solver->keep_going,
                                     .whole_grids = solver->gives_views ||
                                                    solver->engine.kind != TETRO_ENGINE_SIMD};
    framer_start(&pipeline.framer, &settings, &solver->framer_memory);
    caller_run(&pipeline);

    helpers_join(solver, caller.helpers);
    pthread_mutex_destroy(&pipeline.waiting.lock);
    return solver->fault.status;
}

/* ---- The calls ---- */

tetro_status tetro_solve_mapping(tetro_solver *solver, const void *data, size_t size,
                                 tetro_release_fn *release, tetro_event_fn *on_event,
                                 void *context) {
    if (!solver || !on_event || (!data && size > 0)) {
        return solver_refuse_argument(solver, "the data or the event callback is null");
    }
    return solve_source(solver, source_of(&(tetro_input){.data = data, .size = size}), release,
                        on_event, context);
}

tetro_status tetro_solve_buffer(tetro_solver *solver, const void *data, size_t size,
                                tetro_event_fn *on_event, void *context) {
    return tetro_solve_mapping(solver, data, size, NULL, on_event, context);
}

tetro_status tetro_solve_stream(tetro_solver *solver, tetro_read_fn *read, void *read_context,
                                tetro_event_fn *on_event, void *context) {
    if (!solver || !read || !on_event) {
        return solver_refuse_argument(solver, "a callback is null");
    }
    return solve_source(solver, (Source){.read = read, .context = read_context}, NULL, on_event,
                        context);
}

tetro_status tetro_solve_fd(tetro_solver *solver, int fd, tetro_event_fn *on_event, void *context) {
    if (!solver || !on_event) {
        return solver_refuse_argument(solver, "the event callback is null");
    }
    Descriptor *const descriptor = &solver->descriptor;
    tetro_status status = TETRO_READ_FAILED;
    if (descriptor_start(descriptor, fd)) {
        status = solve_source(solver, source_of_descriptor(descriptor), NULL, on_event, context);
    }
    if (descriptor->by_offset) {
        (void)lseek(fd, (off_t)descriptor->position, SEEK_SET);
    }
    if (status == TETRO_READ_FAILED) {
        status = solver_fail(solver, &descriptor->fault, 0);
        errno = descriptor->error_number;
    }
    return status;
}
