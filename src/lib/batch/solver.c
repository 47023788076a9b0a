/* Creates and frees a solver, checks its options, and keeps its last error. */
#include "lib/batch/solver.h"

#include "lib/core/platform.h"

#include <stdlib.h>
#include <string.h>

static const Tuning default_tuning = {
    /* Larger chunks need fewer hand-offs, but one and its cells must fit the second-level cache. */
    .chunk_bytes = 256 << 10,
    /* More rows repeat a smaller share of them in each band, but take more memory. */
    .rows_per_chunk = 16,
    /* Less work than this is done before other threads could start and help. */
    .threads_from = 2 << 20,
    /* Larger jobs take the queue's lock less often, but leave threads idle for longer at the end.
     */
    .cells_per_job = 256 << 10,
};

const char *tetro_version(void) {
    return TETRO_VERSION;
}

bool read_sized_struct(const void *given, size_t first_size, void *ours, size_t our_size) {
    memset(ours, 0, our_size);
    if (!given) {
        return true;
    }
    const size_t size = *(const uint32_t *)given ? *(const uint32_t *)given : first_size;
    for (size_t at = our_size; at < size; at++) {
        if (((const uint8_t *)given)[at] != 0) {
            return false;
        }
    }
    memcpy(ours, given, MIN(size, our_size));
    return size >= first_size;
}

static bool read_options(const tetro_options *given, tetro_options *options) {
    enum { FIRST_RELEASE_SIZE = 24, SIZE_WITH_SKIPS = 32 };
    if (!read_sized_struct(given, FIRST_RELEASE_SIZE, options, sizeof *options)) {
        return false;
    }
    const uint32_t skip_flags = TETRO_SKIP_LINES | TETRO_SKIP_COLS;
    const uint32_t known_flags =
        TETRO_FIND_PLACE | TETRO_KEEP_GOING | TETRO_WHOLE_GRIDS | TETRO_ALL_CELLS | skip_flags;
    const bool skips = options->flags & skip_flags || options->skip_lines || options->skip_cols;
    if (skips && (options->layout != TETRO_LAYOUT_BARE || options->size < SIZE_WITH_SKIPS)) {
        return false;
    }
    if (options->flags & TETRO_ALL_CELLS && options->layout != TETRO_LAYOUT_BARE) {
        return false;
    }
    return (options->flags & ~known_flags) == 0 && options->isa >= 0 &&
           (uint32_t)options->engine <= TETRO_ENGINE_DFS &&
           (uint32_t)options->layout <= TETRO_LAYOUT_BLOCKS;
}

tetro_status tetro_solver_new(const tetro_options *options, tetro_solver **solver) {
    if (!solver) {
        return TETRO_BAD_ARGUMENT;
    }
    *solver = NULL;
    tetro_options chosen;
    if (!read_options(options, &chosen)) {
        return TETRO_BAD_ARGUMENT;
    }
    const Routines *const routines = routines_for((tetro_isa)chosen.isa);
    if (!routines) {
        return TETRO_UNSUPPORTED;
    }
    const uint32_t asked = chosen.threads == TETRO_ALL_CPUS ? platform_cpu_count() : chosen.threads;
    const uint32_t threads = MAX(MIN(asked, MAX_THREADS), 1);

    tetro_solver *const made = calloc(1, sizeof *made);
    if (!made) {
        return TETRO_NO_MEMORY;
    }
    made->thread_states = calloc(threads, sizeof(ThreadState));
    made->slots = calloc((size_t)threads * SLOTS_PER_THREAD, sizeof(Slot));
    if (!made->thread_states || !made->slots) {
        tetro_solver_free(made);
        return TETRO_NO_MEMORY;
    }
    made->options = chosen;
    made->engine = (Engine){(tetro_engine)chosen.engine, routines, chosen.flags & TETRO_FIND_PLACE};
    made->threads = threads;
    made->tuning = default_tuning;
    solver_begin(made);
    *solver = made;
    return TETRO_OK;
}

void tetro_solver_free(tetro_solver *solver) {
    if (!solver) {
        return;
    }
    for (uint32_t i = 0; i < solver->threads; i++) {
        buffer_free(&solver->thread_states[i].range_bytes);
        lines_free(&solver->thread_states[i].lines);
        buffer_free(&solver->thread_states[i].scratch);
    }
    for (uint32_t i = 0; i < solver->threads * SLOTS_PER_THREAD; i++) {
        buffer_free(&solver->slots[i].text);
        items_free(&solver->slots[i].items);
    }
    framer_free(&solver->framer);
    descriptor_free(&solver->descriptor);
    buffer_free(&solver->output_text);
    buffer_free(&solver->jury_text);
    free(solver->thread_states);
    free(solver->slots);
    free(solver);
}

tetro_isa tetro_solver_isa(const tetro_solver *solver) {
    return (solver ? solver->engine.routines : routines_for(TETRO_ISA_AUTO))->isa;
}

uint32_t tetro_solver_threads(const tetro_solver *solver) {
    if (!solver || solver->threads == 1) {
        return 1;
    }
    if (solver->usable_threads > 0) {
        return solver->usable_threads;
    }
    const uint32_t cpus = platform_cpu_count();
    const uint32_t quota = cpu_quota("");
    return MIN(solver->threads, MIN(cpus, quota));
}

const tetro_error *tetro_solver_error(const tetro_solver *solver) {
    static const tetro_error no_solver = {.message = "there is no solver"};
    return solver ? &solver->error : &no_solver;
}

void solver_begin(tetro_solver *solver) {
    solver->fault.status = TETRO_OK;
    solver->error = (tetro_error){.message = ""};
}

tetro_status solver_fail(tetro_solver *solver, const Fault *fault, uint64_t grid) {
    solver->fault = *fault;
    solver->error = (tetro_error){grid, fault->line, fault->column, solver->fault.message};
    return fault->status;
}

tetro_status solver_fail_with(tetro_solver *solver, tetro_status status, uint64_t grid) {
    Fault fault;
    fault_of(&fault, status);
    return solver_fail(solver, &fault, grid);
}

tetro_status solver_refuse_argument(tetro_solver *solver, const char *message) {
    if (solver) {
        solver->error = (tetro_error){.message = message};
    }
    return TETRO_BAD_ARGUMENT;
}
