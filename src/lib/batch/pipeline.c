/* Batches: one path for any input and any number of threads.
 *
 *   cut      on the calling thread, into a ring of slots; of a file or a buffer, only as a range
 *   fetch    a range's bytes, on any thread, into that thread's own memory
 *   scan     on the same thread
 *   frame    on the same thread, when the chunk before has been framed
 *   solve    on the same thread, while the cells are still in its cache
 *   deliver  on the calling thread, in order
 *
 * The calling thread waits for input only when the ring is empty. So every answer is out before a
 * read blocks, and no read is waiting when an error ends the run.
 *
 * Ranges are a fast path. If one cannot be fetched, it and the chunks after it are dropped, and the
 * calling thread reads those bytes itself, as it would a stream's. Only it reports a failed read.
 */
#include "lib/batch/crew.h"
#include "lib/batch/results.h"

#include <errno.h>
#include <unistd.h>

/* The input that the ring may hold, unless its threads or LEAST_RING_SIZE need more. Each slot and
 * each thread keeps memory in step with the chunks that it has had, so this bounds all of it. */
enum { BYTES_IN_FLIGHT = 16 << 20, LEAST_RING_SIZE = 4 };

/* Each release of a mapping's pages interrupts the other threads, so they are few. */
enum { RELEASE_STEP = 8 << 20 };

typedef struct {
    tetro_solver *solver;
    const Source *source;
    tetro_release_fn *release; /* may be null */
    void *context;

    /* Only the thread whose turn it is to frame touches these. */
    Framer framer;
    bool dropping;

    _Atomic bool knows_form; /* so `form` is set for good */
    RowForm form;

    /* These three change only while the ring is empty. */
    uint64_t ring_start; /* the chunk in slot 0 */
    size_t ring_size;
    Counter crew_size; /* the workers from this index on take no chunk */

    /* Counts of chunks, so each is also the number of the next chunk for that step. */
    Counter cut;
    Counter claimed;
    Counter framed;
    uint64_t delivered;
    Waiting waiting;
} Pipeline;

/* ---- One chunk ---- */

static Slot *slot_of(const Pipeline *pipeline, uint64_t chunk) {
    return &pipeline->solver->slots[(chunk - pipeline->ring_start) % pipeline->ring_size];
}

/* Both return false if the run ends first. */
static bool await_turn(Pipeline *pipeline, uint64_t number) {
    return await(&pipeline->waiting, &pipeline->framed, number, pipeline->framed + 1 >= number);
}

static bool learn_form(Pipeline *pipeline, Slot *slot, uint64_t number, RowForm *form) {
    if (!pipeline->knows_form && !await_turn(pipeline, number)) {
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
static bool scan_chunk(Pipeline *pipeline, Worker *worker, Slot *slot, uint64_t number) {
    const Chunk *const chunk = &slot->chunk;
    if (chunk->format != FORMAT_TEXT) {
        slot->row_bytes =
            chunk->size > 0 ? chunk->array.cols * type_size(chunk->array.format.type) : 0;
        return true;
    }
    RowForm form;
    if (!learn_form(pipeline, slot, number, &form)) {
        return false;
    }
    slot->items.out_of_memory |= !scan_text(&worker->lines, pipeline->solver->engine.routines, form,
                                            chunk->bytes, chunk->size);
    /* A slice of a line says nothing of rows. */
    slot->row_bytes = chunk->line_goes_on ? 0 : chunk->size / MAX(worker->lines.count, 1);
    return true;
}

static void process(Pipeline *pipeline, Worker *worker, uint64_t number) {
    Slot *const slot = slot_of(pipeline, number);
    Chunk *const chunk = &slot->chunk;
    items_clear(&slot->items);
    const bool has_bytes =
        chunk->range.size == 0 || fetch_chunk(pipeline->source, &worker->fetched, chunk);
    if ((has_bytes && !scan_chunk(pipeline, worker, slot, number)) ||
        !await_turn(pipeline, number)) {
        return;
    }

    pipeline->dropping |= !has_bytes;
    slot->dropped = pipeline->dropping;
    if (!slot->dropped) {
        frame_chunk(&pipeline->framer, chunk, &worker->lines, &slot->items);
        slot->gives_up = framer_has_stopped(&pipeline->framer);
    }
    publish(&pipeline->waiting, &pipeline->framed, number + 1, 1);

    if (!slot->dropped) {
        solve_items(pipeline->solver, worker, slot);
    }
    /* This comes last, so that no other chunk waits for it; the slot is not ours by then. */
    const size_t spent_from = slot->spent_from;
    const size_t spent_size = slot->spent_size;
    publish(&pipeline->waiting, &slot->solved, 1, 1);
    if (spent_size > 0) {
        pipeline->release(pipeline->context, spent_from, spent_size);
    }
}

/* Returns false if every chunk that has been cut is taken, or the worker may take none. */
static bool process_next(Pipeline *pipeline, uint32_t worker) {
    uint64_t number = pipeline->claimed;
    while (number < pipeline->cut && worker < pipeline->crew_size) {
        if (atomic_compare_exchange_weak(&pipeline->claimed, &number, number + 1)) {
            process(pipeline, &pipeline->solver->workers[worker], number);
            return true;
        }
    }
    return false;
}

/* A helper that finds no chunk sleeps, since whatever feeds the input may need its CPU. */
static void help(void *context, uint32_t worker) {
    Pipeline *const pipeline = context;
    while (await(&pipeline->waiting, &pipeline->crew_size, worker + 1, false) &&
           await(&pipeline->waiting, &pipeline->cut, pipeline->claimed + 1, false)) {
        process_next(pipeline, worker);
    }
}

/* ---- The calling thread ---- */

typedef struct {
    Cutter cutter;
    size_t row_bytes;
    bool cut_all;
    bool crew_started;
    uint32_t helpers;
    bool rewound;         /* so nothing is cut until the dropped chunks have left the ring */
    uint64_t ranges_from; /* the first chunk that may be a range */
    uint64_t spent;       /* the bytes of input that are delivered */
    uint64_t released;    /* those that a slot has been given to release */
} Lead;

/* Each band repeats three rows of the last, so chunks grow with the rows: to many rows while that
 * stays in cache, and beyond that to a few. Very short rows mean many lines and grids to keep
 * track of, so those chunks shrink. */
static size_t chunk_bytes(const Tuning *tuning, size_t row_bytes) {
    const size_t many_rows = MIN(tuning->rows_per_chunk * row_bytes, LARGEST_SHARED_CHUNK / 2);
    const size_t few_rows = MIN(tuning->rows_per_chunk / 4 * row_bytes, 4 * LARGEST_SHARED_CHUNK);
    const size_t usual =
        row_bytes > 0 && row_bytes < 64 ? (tuning->chunk_bytes + 3) / 4 : tuning->chunk_bytes;
    return MAX(usual, MAX(many_rows, few_rows));
}

/* Threads pay only for much input that comes faster than one thread can take it. */
static void consider_crew(Pipeline *pipeline, Lead *lead, const Chunk *chunk) {
    tetro_solver *const solver = pipeline->solver;
    const Source *const source = &lead->cutter.source;
    const bool plenty = MAX(source->size, source->pulled) >= solver->tuning.threads_from;
    const bool flowing = chunk->size > chunk_bytes(&solver->tuning, lead->row_bytes) / 4 * 3;
    if (solver->threads > 1 && !solver->gives_views && !lead->crew_started && plenty && flowing &&
        !chunk->last) {
        lead->crew_started = true;
        lead->helpers = crew_start(solver, help, pipeline);
    }
}

size_t fitting_ring_size(const Tuning *tuning, size_t threads, size_t wanted) {
    const size_t bytes = MAX(BYTES_IN_FLIGHT, 2 * threads * tuning->chunk_bytes);
    return threads == 1 ? 1 : MIN(MAX(bytes / wanted, LEAST_RING_SIZE), threads * SLOTS_PER_THREAD);
}

/* With no helper, or a chunk too large to share, nothing is gained. A table's first lines are held
 * to their turn, and a chunk that was dropped would have had it. */
static bool may_cut_range(const Pipeline *pipeline, const Lead *lead, size_t wanted) {
    return lead->helpers > 0 && wanted <= LARGEST_SHARED_CHUNK &&
           pipeline->cut >= lead->ranges_from &&
           (lead->cutter.format == FORMAT_NPY || pipeline->knows_form);
}

static void hand_over_spent_bytes(const Pipeline *pipeline, Lead *lead, Slot *slot) {
    const uint64_t end = pipeline->release ? lead->spent - lead->spent % RELEASE_STEP : 0;
    slot->spent_from = (size_t)lead->released;
    slot->spent_size = (size_t)(end - lead->released);
    lead->released = end;
}

/* Returns false if no chunk can be cut until the ring has moved on. */
static bool cut_next(Pipeline *pipeline, Lead *lead) {
    tetro_solver *const solver = pipeline->solver;
    const uint64_t number = pipeline->cut;
    const uint64_t in_ring = number - pipeline->delivered;
    const size_t wanted = chunk_bytes(&solver->tuning, lead->row_bytes);
    const size_t fitting = fitting_ring_size(&solver->tuning, lead->helpers + 1, wanted);
    if (in_ring == 0) {
        pipeline->ring_start = number;
        pipeline->ring_size = fitting;
        pipeline->dropping = lead->rewound = false;
        publish(&pipeline->waiting, &pipeline->crew_size, (fitting + 1) / 2, MAX_THREADS);
    }
    /* A ring that is far from the fitting size is left to drain. */
    const size_t size = pipeline->ring_size;
    if (lead->cut_all || lead->rewound || in_ring == size || size > fitting + fitting / 2 ||
        2 * size <= fitting) {
        return false;
    }
    const size_t largest_shared =
        MIN(MAX(2 * BYTES_IN_FLIGHT / size, 2 * wanted), LARGEST_SHARED_CHUNK);
    lead->cutter.cuts_ranges = may_cut_range(pipeline, lead, wanted);
    Slot *const slot = slot_of(pipeline, number);
    if (!cut_chunk(&lead->cutter, &slot->text, wanted, in_ring == 0 ? CUT_ALONE : largest_shared,
                   &slot->chunk)) {
        return false;
    }
    hand_over_spent_bytes(pipeline, lead, slot);
    slot->solved = 0;
    lead->cut_all = slot->chunk.last;
    if (in_ring == 0 && (lead->helpers == 0 || slot->chunk.size > largest_shared)) {
        /* Claimed before it is published, so only slot 0 and worker 0 ever grow to such a size. */
        pipeline->claimed = number + 1;
        pipeline->cut = number + 1;
        consider_crew(pipeline, lead, &slot->chunk);
        process(pipeline, &solver->workers[0], number);
    } else {
        /* The calling thread takes a lone chunk itself, while its bytes are still in its cache. */
        publish(&pipeline->waiting, &pipeline->cut, number + 1, number > pipeline->claimed);
    }
    return true;
}

/* Returns false once the run is over. */
static bool retire(Pipeline *pipeline, Lead *lead, Delivery *delivery, const Slot *slot) {
    pipeline->delivered++;
    if (!slot->dropped) {
        lead->row_bytes = slot->row_bytes;
        lead->spent = slot->chunk.end_offset;
        return deliver(delivery, slot);
    }
    if (!lead->rewound) {
        cutter_rewind(&lead->cutter, &slot->chunk);
        lead->rewound = true;
        lead->cut_all = false;
        /* At most half of the chunks are then ever dropped, whatever the input. */
        lead->ranges_from = pipeline->cut + pipeline->ring_size;
    }
    return true;
}

static void lead_run(Pipeline *pipeline, Lead *lead, Delivery *delivery) {
    for (;;) {
        const bool empty = pipeline->delivered == pipeline->cut;
        Slot *const oldest = slot_of(pipeline, pipeline->delivered);
        if (!empty && oldest->solved) {
            if (!retire(pipeline, lead, delivery, oldest)) {
                return;
            }
        } else if (!cut_next(pipeline, lead) && !process_next(pipeline, 0)) {
            await(&pipeline->waiting, &oldest->solved, 1, true);
        }
    }
}

tetro_status solve_source(tetro_solver *solver, Source source, tetro_release_fn *release,
                          tetro_event_fn *on_event, void *context) {
    solver_begin(solver);
    Lead lead = {.cutter = {.source = source,
                            .slices_lines = solver->layout == TETRO_LAYOUT_TOKENS,
                            .utf16_staging = &solver->utf16_staging}};
    Pipeline pipeline = {.solver = solver,
                         .source = &source,
                         .release = release,
                         .context = context,
                         .ring_size = 1,
                         .waiting = WAITING_INITIALIZER};
    const FramerSettings settings = {solver->layout, solver->skips, solver->keep_going,
                                     .whole_grids = solver->gives_views ||
                                                    solver->engine.kind != TETRO_ENGINE_SIMD};
    framer_start(&pipeline.framer, &settings, &solver->framer_memory);
    Delivery delivery = {solver, on_event, context, .file = source.file};
    delivery.event.view = solver->gives_views ? &delivery.view : NULL;
    lead_run(&pipeline, &lead, &delivery);

    end_waiting(&pipeline.waiting);
    crew_join(solver, lead.helpers);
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
