#include "lib/batch/solver.h"

#include "lib/core/platform.h"

#include <stdlib.h>
#include <string.h>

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

    tetro_solver *const made = malloc(sizeof *made);
    ThreadState *const thread_states = calloc(threads, sizeof *thread_states);
    Slot *const slots = calloc((size_t)threads * SLOTS_PER_THREAD, sizeof *slots);
    if (!made || !thread_states || !slots) {
        free(made);
        free(thread_states);
        free(slots);
        return TETRO_NO_MEMORY;
    }
    *made = (tetro_solver){
        .engine = {(tetro_engine)chosen.engine, routines, chosen.flags & TETRO_FIND_PLACE},
        .layout = (tetro_layout)chosen.layout,
        .skips = {chosen.flags & TETRO_SKIP_LINES || chosen.skip_lines > 0,
                  chosen.flags & TETRO_SKIP_COLS || chosen.skip_cols > 0, chosen.skip_lines,
                  chosen.skip_cols, chosen.flags & TETRO_ALL_CELLS},
        .keep_going = chosen.flags & TETRO_KEEP_GOING,
        .threads = threads,
        .tuning = {.chunk_bytes = 256 << 10,
                   .rows_per_chunk = 16,
                   .threads_from = 2 << 20,
                   .cells_per_job = 256 << 10},
        .gives_views = chosen.flags & TETRO_WHOLE_GRIDS,
        .thread_states = thread_states,
        .slots = slots,
    };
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
    framer_memory_free(&solver->framer_memory);
    buffer_free(&solver->utf16_staging);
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

tetro_status solver_refuse_argument(tetro_solver *solver, const char *message) {
    if (solver) {
        solver->error = (tetro_error){.message = message};
    }
    return TETRO_BAD_ARGUMENT;
}

COLD static bool explain_failure(tetro_status status, const Band *band, Origin origin,
                                 Fault *fault) {
    fault_of(fault, status);
    if (status == TETRO_BAD_DATA &&
        (!band->above || grid_check_cells(band->above, origin, fault))) {
        origin.first_row += band_rows(band) - band->body.rows;
        grid_check_cells(&band->body, origin, fault);
    }
    return false;
}

bool solve_band(const Engine *engine, ThreadState *state, const Band *band, Origin origin,
                Placement *best, Fault *fault) {
    const tetro_status status = engine_solve(engine, &state->scratch, band, best);
    best->row += (uint32_t)origin.first_row;
    return status == TETRO_OK || explain_failure(status, band, origin, fault);
}

size_t solve_stack(const Engine *engine, ThreadState *state, const Stack *stack, Origin origin,
                   Results results, Fault *fault) {
    size_t index = solve_stack_in_lanes(engine, &state->scratch, stack, results);
    for (origin.stack_index += index; index < stack->count; index++, origin.stack_index++) {
        Placement best;
        if (!solve_band(engine, state, &(Band){NULL, stack_grid(stack, index)}, origin, &best,
                        fault)) {
            break;
        }
        results.sums[index] = best.sum;
        if (engine->find_place) {
            results.spots[index] = spot_of(&best);
        }
    }
    return index;
}
