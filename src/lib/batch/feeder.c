/* The calls that solve a batch, and the calling thread's loop. The loop cuts the input into chunks,
 * queues them in a ring buffer of slots, and starts helper threads to solve them. */
#include "lib/batch/pipeline.h"

#include <errno.h>
#include <unistd.h>

/* A larger chunk is cut only while no other is in use, so that only one buffer grows so large. */
enum { LARGEST_SHARED_CHUNK = 4 << 20 };

/* ---- Sizes ---- */

/* Chooses a chunk's size. Each chunk solves three rows of the one before again, so longer rows need
 * larger chunks. Rows under 64 bytes get smaller chunks, because their bookkeeping takes more
 * memory than their text. Chunks never grow for the two plain engines, which solve whole grids. */
static size_t chunk_bytes(const tetro_solver *solver, size_t row_bytes) {
    const Tuning *const tuning = &solver->tuning;
    const size_t many_rows = MIN(tuning->rows_per_chunk * row_bytes, LARGEST_SHARED_CHUNK / 2);
    const size_t few_rows = MIN(tuning->rows_per_chunk / 4 * row_bytes, 4 * LARGEST_SHARED_CHUNK);
    const size_t usual =
        row_bytes > 0 && row_bytes < 64 ? (tuning->chunk_bytes + 3) / 4 : tuning->chunk_bytes;
    return solver->engine.kind == TETRO_ENGINE_SIMD ? MAX(usual, MAX(many_rows, few_rows)) : usual;
}

/* Chooses the number of slots. With helpers, each thread needs two to stay busy. So the memory
 * budget may be exceeded, to give every thread two slots for chunks of the usual size, and two
 * threads that many for chunks of any size. */
size_t fitting_ring_size(const Tuning *tuning, size_t threads, size_t chunk_size) {
    enum { LEAST_SLOTS = 4 };
    const size_t bytes = MAX(BYTES_IN_FLIGHT, 2 * threads * tuning->chunk_bytes);
    const size_t affordable = bytes / MAX(chunk_size, 1);
    return threads == 1 ? 1 : MIN(MAX(affordable, LEAST_SLOTS), threads * SLOTS_PER_THREAD);
}

/* A chunk runs on to the end of a line, so it may take twice its share of the budget. */
static size_t largest_shared_chunk(const Pipeline *pipeline, size_t wanted) {
    const size_t share = BYTES_IN_FLIGHT / MAX(pipeline->ring_size, 1);
    return MIN(2 * MAX(share, wanted), LARGEST_SHARED_CHUNK);
}

/* Only an empty ring can change its size. Threads for which it lacks two slots become inactive. */
static void restart_ring(Pipeline *pipeline, size_t size) {
    pipeline->ring_start = pipeline->cut;
    pipeline->ring_size = size;
    pipeline->dropping = pipeline->rewound = false;
    publish(&pipeline->waiting, &pipeline->active_threads, (size + 1) / 2, MAX_THREADS);
}

/* A ring of the wrong size accepts no chunks, so that it empties and can be resized. That leaves
 * threads idle, so any size above half of `fitting`, and up to 1.5 times it, is accepted. */
static bool ring_has_room(const Pipeline *pipeline, size_t fitting) {
    const size_t size = pipeline->ring_size;
    const bool fits = size <= fitting + fitting / 2 && 2 * size > fitting;
    return fits && pipeline->cut - pipeline->delivered < size;
}

/* ---- Helper threads ---- */

/* A helper that finds no chunk sleeps at once, since the program that writes the input may need its
 * CPU. */
static void help(void *context, uint32_t thread) {
    Pipeline *const pipeline = context;
    while (await(&pipeline->waiting, &pipeline->active_threads, thread + 1, false) &&
           await(&pipeline->waiting, &pipeline->cut, pipeline->claimed + 1, false)) {
        process_next(pipeline, thread);
    }
}

/* Helper threads are worth starting only if there is much input, and it arrives faster than one
 * thread can solve it. A nearly full chunk is the sign that it does. */
static void consider_helpers(Pipeline *pipeline, const Chunk *chunk) {
    tetro_solver *const solver = pipeline->solver;
    const Source *const source = &pipeline->cutter.source;
    const bool allowed = solver->threads > 1 && !(solver->options.flags & TETRO_WHOLE_GRIDS);
    const bool plenty = MAX(source->size, source->bytes_read) >= solver->tuning.threads_from;
    const bool flowing = chunk->size > chunk_bytes(solver, pipeline->row_bytes) / 4 * 3;
    if (allowed && !pipeline->helpers_started && plenty && flowing && !chunk->last) {
        pipeline->helpers_started = true;
        helpers_start(solver, help, pipeline);
    }
}

/* ---- Cutting ---- */

/* Whether the next chunk may be a byte range, for another thread to read. The first chunks of a
 * text may not: the framer learns the rows' form from them, and would see their lines twice if a
 * failed read made us cut them again. */
static bool may_cut_range(const Pipeline *pipeline, size_t wanted) {
    return pipeline->solver->helpers > 0 && wanted <= LARGEST_SHARED_CHUNK &&
           pipeline->cut >= pipeline->ranges_from &&
           (pipeline->cutter.format == FORMAT_NPY || pipeline->knows_form);
}

/* Returns the part of a mapped file that is finished with and can be released. A larger step keeps
 * more pages in memory, but each release interrupts all the other threads. */
static ByteRange take_spent_bytes(Pipeline *pipeline) {
    enum { RELEASE_STEP = 8 << 20 };
    const uint64_t start = pipeline->released;
    pipeline->released = pipeline->release ? pipeline->spent - pipeline->spent % RELEASE_STEP : 0;
    return (ByteRange){start, (size_t)(pipeline->released - start)};
}

/* Returns false if no chunk can be cut until an earlier one has been delivered. */
static bool cut_next(Pipeline *pipeline) {
    const tetro_solver *const solver = pipeline->solver;
    const uint64_t number = pipeline->cut;
    const bool is_empty = number == pipeline->delivered;
    const size_t wanted = chunk_bytes(solver, pipeline->row_bytes);
    const size_t fitting =
        fitting_ring_size(&solver->tuning, solver->helpers + 1, MAX(wanted, pipeline->item_bytes));
    if (is_empty) {
        restart_ring(pipeline, fitting);
    }
    if (pipeline->cut_all || pipeline->rewound || !ring_has_room(pipeline, fitting)) {
        return false;
    }

    Slot *const slot = slot_of(pipeline, number);
    const CutRequest request = {.wanted = wanted,
                                .largest = largest_shared_chunk(pipeline, wanted),
                                .may_wait = is_empty,
                                .may_skip = may_cut_range(pipeline, wanted),
                                .slices_lines = solver->options.layout == TETRO_LAYOUT_TOKENS,
                                .slow_engine = solver->engine.kind != TETRO_ENGINE_SIMD};
    if (!cut_chunk(&pipeline->cutter, &slot->text, request, &slot->chunk)) {
        return false;
    }
    slot->spent = take_spent_bytes(pipeline);
    slot->solved = 0;
    pipeline->cut_all = slot->chunk.last;

    if (is_empty && (solver->helpers == 0 || slot->chunk.size > request.largest)) {
        /* Claiming the chunk first keeps helpers from taking it. So only slot 0 and the calling
         * thread's memory ever grow to hold a chunk that is too large to share. */
        pipeline->claimed = number + 1;
        pipeline->cut = number + 1;
        consider_helpers(pipeline, &slot->chunk);
        process_chunk(pipeline, CALLING_THREAD, number);
    } else {
        /* If no other chunk waits, wake no helper: the bytes are in the calling thread's cache. */
        publish(&pipeline->waiting, &pipeline->cut, number + 1, number > pipeline->claimed);
    }
    return true;
}

/* ---- The calls ---- */

tetro_status solve_source(tetro_solver *solver, Source source, tetro_release_fn *release,
                          tetro_event_fn *on_event, void *context) {
    solver_begin(solver);
    framer_start(&solver->framer, &solver->options);
    Pipeline pipeline = {.solver = solver,
                         .release = release,
                         .ring_size = 1,
                         .waiting = WAITING_INITIALIZER,
                         .cutter = {.source = source},
                         .delivery = {solver, on_event, context, .file = source.file}};
    if (solver->options.flags & TETRO_WHOLE_GRIDS) {
        pipeline.delivery.event.view = &pipeline.delivery.view;
    }
    /* Delivering and cutting come before solving, since no other thread can do either. */
    while (!pipeline.waiting.over) {
        Slot *const oldest = slot_of(&pipeline, pipeline.delivered);
        if (pipeline.delivered < pipeline.cut && oldest->solved) {
            retire_oldest(&pipeline);
        } else if (!cut_next(&pipeline) && !process_next(&pipeline, CALLING_THREAD)) {
            await(&pipeline.waiting, &oldest->solved, 1, true);
        }
    }
    helpers_join(solver);
    pthread_mutex_destroy(&pipeline.waiting.lock);
    return solver->fault.status;
}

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
