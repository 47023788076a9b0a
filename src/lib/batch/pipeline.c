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

#include <stdatomic.h>

typedef struct {
    tetro_solver *solver;
    Framer framer;
    _Atomic bool knows_form; /* so `form` is set for good */
    RowForm form;
    uint64_t ring_size;

    /* Counts of chunks, so each is also the number of the next chunk for that step. */
    _Atomic uint64_t cut;
    _Atomic uint64_t claimed;
    _Atomic uint64_t framed;
    uint64_t delivered;
    uint64_t ring_start; /* the chunk in slot 0; changes only while the ring is empty */
    /* For each slot, the number after that of the last chunk that was solved in it. */
    _Atomic uint64_t solved[MAX_THREADS * SLOTS_PER_THREAD];
    _Atomic bool over;

    _Atomic uint32_t sleepers;
    pthread_mutex_t lock;
    pthread_cond_t changed;
} Pipeline;

/* ---- Waiting ---- */

static void wake_sleepers(Pipeline *pipeline) {
    if (pipeline->sleepers > 0) {
        pthread_mutex_lock(&pipeline->lock);
        pthread_cond_broadcast(&pipeline->changed);
        pthread_mutex_unlock(&pipeline->lock);
    }
}

static void publish(Pipeline *pipeline, _Atomic uint64_t *counter, uint64_t value) {
    *counter = value;
    wake_sleepers(pipeline);
}

/* Returns false if the run ends first. Most waits are shorter than a sleep and a wake-up would be,
 * so it looks for a while before it sleeps. */
static bool await(Pipeline *pipeline, _Atomic uint64_t *counter, uint64_t value) {
    enum { LOOKS = 2000 };
    for (uint32_t look = 0; look < LOOKS && *counter < value && !pipeline->over; look++) {
        spin_pause();
    }
    if (*counter < value) {
        pthread_mutex_lock(&pipeline->lock);
        pipeline->sleepers++;
        while (*counter < value && !pipeline->over) {
            pthread_cond_wait(&pipeline->changed, &pipeline->lock);
        }
        pipeline->sleepers--;
        pthread_mutex_unlock(&pipeline->lock);
    }
    return !pipeline->over;
}

/* ---- One chunk ---- */

static size_t slot_index(const Pipeline *pipeline, uint64_t chunk) {
    return (size_t)((chunk - pipeline->ring_start) % pipeline->ring_size);
}

/* Returns false if the run ends first. */
static bool learn_form(Pipeline *pipeline, Slot *slot, uint64_t number, RowForm *form) {
    if (!pipeline->knows_form && !await(pipeline, &pipeline->framed, number)) {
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
    const size_t index = slot_index(pipeline, number);
    Slot *const slot = &solver->slots[index];
    const Chunk *const chunk = &slot->chunk;
    Lines *const lines = &worker->lines;

    items_clear(&slot->items);
    slot->row_bytes = 0;
    if (chunk->format == FORMAT_TEXT) {
        RowForm form;
        if (!learn_form(pipeline, slot, number, &form)) {
            return;
        }
        slot->items.out_of_memory |=
            !scan_text(lines, solver->engine.routines, form, chunk->bytes, chunk->size);
        slot->row_bytes = chunk->size / MAX(lines->count, 1);
    } else if (chunk->size > 0) {
        slot->row_bytes = chunk->array.cols * type_size(chunk->array.format.type);
    }

    if (!await(pipeline, &pipeline->framed, number)) {
        return;
    }
    frame_chunk(&pipeline->framer, chunk, lines, &slot->items);
    slot->gives_up = pipeline->framer.state == STOPPED;
    publish(pipeline, &pipeline->framed, number + 1);

    solve_items(solver, worker, slot);
    publish(pipeline, &pipeline->solved[index], number + 1);
}

/* Returns false if every chunk that has been cut is taken. */
static bool process_next(Pipeline *pipeline, Worker *worker) {
    uint64_t number = pipeline->claimed;
    while (number < pipeline->cut) {
        if (atomic_compare_exchange_weak(&pipeline->claimed, &number, number + 1)) {
            process(pipeline, worker, number);
            return true;
        }
    }
    return false;
}

static void help(void *context, uint32_t worker) {
    Pipeline *const pipeline = context;
    while (await(pipeline, &pipeline->cut, pipeline->claimed + 1)) {
        process_next(pipeline, &pipeline->solver->workers[worker]);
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

/* Returns false if no chunk can be cut until the ring has moved on. */
static bool cut_next(Pipeline *pipeline, Lead *lead) {
    tetro_solver *const solver = pipeline->solver;
    const uint64_t number = pipeline->cut;
    const uint64_t in_ring = number - pipeline->delivered;
    if (lead->cut_all || in_ring >= (lead->helpers > 0 ? pipeline->ring_size : 1)) {
        return false;
    }
    if (in_ring == 0) {
        pipeline->ring_start = number;
    }
    Slot *const slot = &solver->slots[slot_index(pipeline, number)];
    if (!cut_chunk(&lead->cutter, &slot->text, chunk_bytes(&solver->tuning, lead->row_bytes),
                   in_ring == 0, &slot->chunk)) {
        return false;
    }
    lead->cut_all = slot->chunk.last;
    if (in_ring == 0 && (lead->helpers == 0 || slot->chunk.size > LARGEST_SHARED_CHUNK)) {
        /* Claimed before it is published, so only slot 0 and worker 0 ever grow to such a size. */
        pipeline->claimed = number + 1;
        pipeline->cut = number + 1;
        consider_crew(pipeline, lead, &slot->chunk);
        process(pipeline, &solver->workers[0], number);
    } else {
        publish(pipeline, &pipeline->cut, number + 1);
    }
    return true;
}

static void lead_run(Pipeline *pipeline, Lead *lead, Delivery *delivery) {
    tetro_solver *const solver = pipeline->solver;
    for (;;) {
        const uint64_t oldest = pipeline->delivered;
        const size_t index = slot_index(pipeline, oldest);
        if (pipeline->solved[index] > oldest) {
            if (!deliver(delivery, &solver->slots[index])) {
                return;
            }
            lead->row_bytes = solver->slots[index].row_bytes;
            pipeline->delivered++;
        } else if (!cut_next(pipeline, lead) && !process_next(pipeline, &solver->workers[0])) {
            await(pipeline, &pipeline->solved[index], oldest + 1);
        }
    }
}

tetro_status solve_source(tetro_solver *solver, Source source, tetro_event_fn *on_event,
                          void *context) {
    solver_begin(solver);
    Pipeline pipeline = {
        .solver = solver,
        .framer = {.layout = solver->layout,
                   .keep_going = solver->keep_going,
                   .bander = {.tail = &solver->tail,
                              .whole_grids =
                                  solver->gives_views || solver->engine.kind != TETRO_ENGINE_SIMD}},
        .ring_size = (uint64_t)solver->threads * SLOTS_PER_THREAD,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
    };
    if (solver->layout == TETRO_LAYOUT_BARE) {
        pipeline.framer.bare.preamble.skips = solver->skips;
    }
    Lead lead = {.cutter = {.source = source, .utf16_staging = &solver->utf16_staging}};
    Delivery delivery = {.solver = solver, .on_event = on_event, .context = context};
    lead_run(&pipeline, &lead, &delivery);

    pipeline.over = true;
    wake_sleepers(&pipeline);
    crew_join(solver, lead.helpers);
    pthread_cond_destroy(&pipeline.changed);
    pthread_mutex_destroy(&pipeline.lock);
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
