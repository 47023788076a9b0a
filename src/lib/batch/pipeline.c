/* Batches: one path for any input and any number of threads.
 *
 *   cut      on the calling thread, into a ring of slots
 *   scan     on any thread, into that thread's own memory
 *   frame    on the same thread, when the chunk before has been framed
 *   solve    on the same thread, while the cells are still in its cache
 *   deliver  on the calling thread, in order
 *
 * The calling thread waits for input only when the ring is empty. So every answer is out before a
 * read blocks, and no read is waiting when an error ends the run.
 */
#include "lib/batch/crew.h"
#include "lib/batch/delivery.h"
#include "lib/batch/solve_items.h"
#include "lib/batch/waiting.h"

#include <unistd.h>

/* The most input that the ring holds, unless that is under four chunks. Each slot and each thread
 * keeps memory in step with the chunks that it has had, so this bounds all of it. */
enum { BYTES_IN_FLIGHT = 16 << 20, LEAST_RING_SIZE = 4 };

typedef struct {
    tetro_solver *solver;
    Framer framer;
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

static void process(Pipeline *pipeline, Worker *worker, uint64_t number) {
    const tetro_solver *const solver = pipeline->solver;
    Slot *const slot = slot_of(pipeline, number);
    const Chunk *const chunk = &slot->chunk;
    Lines *const lines = &worker->lines;

    items_clear(&slot->items);
    if (slot->next_cut) {
        (void)*(const volatile uint8_t *)slot->next_cut;
    }
    slot->row_bytes = 0;
    if (chunk->format == FORMAT_TEXT) {
        RowForm form;
        if (!learn_form(pipeline, slot, number, &form)) {
            return;
        }
        slot->items.out_of_memory |=
            !scan_text(lines, solver->engine.routines, form, chunk->bytes, chunk->size);
        /* A slice of a line says nothing of rows. */
        slot->row_bytes = chunk->line_goes_on ? 0 : chunk->size / MAX(lines->count, 1);
    } else if (chunk->size > 0) {
        slot->row_bytes = chunk->array.cols * type_size(chunk->array.format.type);
    }

    if (!await_turn(pipeline, number)) {
        return;
    }
    frame_chunk(&pipeline->framer, chunk, lines, &slot->items);
    slot->gives_up = framer_has_stopped(&pipeline->framer);
    publish(&pipeline->waiting, &pipeline->framed, number + 1, 1);

    solve_items(solver, worker, slot);
    publish(&pipeline->waiting, &slot->solved, 1, 1);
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

/* The slots that chunks of the size now wanted may fill. */
static size_t fitting_ring_size(const Lead *lead, size_t wanted) {
    const size_t most = (size_t)(lead->helpers + 1) * SLOTS_PER_THREAD;
    return lead->helpers == 0 ? 1 : MIN(MAX(BYTES_IN_FLIGHT / wanted, LEAST_RING_SIZE), most);
}

/* Returns false if no chunk can be cut until the ring has moved on. */
static bool cut_next(Pipeline *pipeline, Lead *lead) {
    tetro_solver *const solver = pipeline->solver;
    const uint64_t number = pipeline->cut;
    const uint64_t in_ring = number - pipeline->delivered;
    const size_t wanted = chunk_bytes(&solver->tuning, lead->row_bytes);
    const size_t fitting = fitting_ring_size(lead, wanted);
    if (in_ring == 0) {
        pipeline->ring_start = number;
        pipeline->ring_size = fitting;
        publish(&pipeline->waiting, &pipeline->crew_size, (fitting + 1) / 2, MAX_THREADS);
    }
    /* A ring that is far from the fitting size is left to drain. */
    const size_t size = pipeline->ring_size;
    if (lead->cut_all || in_ring == size || size > fitting + fitting / 2 || 2 * size <= fitting) {
        return false;
    }
    const size_t largest_shared = MIN(2 * BYTES_IN_FLIGHT / size, LARGEST_SHARED_CHUNK);
    Slot *const slot = slot_of(pipeline, number);
    if (!cut_chunk(&lead->cutter, &slot->text, wanted, in_ring == 0 ? CUT_ALONE : largest_shared,
                   &slot->chunk)) {
        return false;
    }
    const Source *const source = &lead->cutter.source;
    const uint64_t next_cut = source->pulled + (uint64_t)size * wanted - 1;
    slot->next_cut = next_cut < source->size ? source->data + next_cut : NULL;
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

static void lead_run(Pipeline *pipeline, Lead *lead, Delivery *delivery) {
    for (;;) {
        const bool empty = pipeline->delivered == pipeline->cut;
        Slot *const oldest = slot_of(pipeline, pipeline->delivered);
        if (!empty && oldest->solved) {
            if (!deliver(delivery, oldest)) {
                return;
            }
            lead->row_bytes = oldest->row_bytes;
            pipeline->delivered++;
        } else if (!cut_next(pipeline, lead) && !process_next(pipeline, 0)) {
            await(&pipeline->waiting, &oldest->solved, 1, true);
        }
    }
}

tetro_status solve_source(tetro_solver *solver, Source source, tetro_event_fn *on_event,
                          void *context) {
    solver_begin(solver);
    Pipeline pipeline = {
        .solver = solver,
        .ring_size = 1,
        .waiting = {.lock = PTHREAD_MUTEX_INITIALIZER},
    };
    const FramerSettings settings = {solver->layout, solver->skips, solver->keep_going,
                                     .whole_grids = solver->gives_views ||
                                                    solver->engine.kind != TETRO_ENGINE_SIMD};
    framer_start(&pipeline.framer, &settings, &solver->framer_memory);
    Lead lead = {.cutter = {.source = source,
                            .slices_lines = solver->layout == TETRO_LAYOUT_TOKENS,
                            .utf16_staging = &solver->utf16_staging}};
    Delivery delivery = {.solver = solver, .on_event = on_event, .context = context};
    delivery.event.view = solver->gives_views ? &delivery.view : NULL;
    lead_run(&pipeline, &lead, &delivery);

    end_waiting(&pipeline.waiting);
    crew_join(solver, lead.helpers);
    pthread_mutex_destroy(&pipeline.waiting.lock);
    return solver->fault.status;
}

tetro_status tetro_solve_buffer(tetro_solver *solver, const void *data, size_t size,
                                tetro_event_fn *on_event, void *context) {
    if (!solver || !on_event || (!data && size > 0)) {
        return solver_refuse_argument(solver, "the data or the event callback is null");
    }
    return solve_source(solver, source_of(&(tetro_input){.data = data, .size = size}), on_event,
                        context);
}

tetro_status tetro_solve_stream(tetro_solver *solver, tetro_read_fn *read, void *read_context,
                                tetro_event_fn *on_event, void *context) {
    if (!solver || !read || !on_event) {
        return solver_refuse_argument(solver, "a callback is null");
    }
    return solve_source(solver, (Source){.read = read, .context = read_context}, on_event, context);
}

static ptrdiff_t read_descriptor(void *fd, void *buffer, size_t capacity, int may_wait) {
    return may_wait ? read(*(const int *)fd, buffer, capacity) : TETRO_READ_AGAIN;
}

tetro_status tetro_solve_fd(tetro_solver *solver, int fd, tetro_event_fn *on_event, void *context) {
    return tetro_solve_stream(solver, read_descriptor, &fd, on_event, context);
}
