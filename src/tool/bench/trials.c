/* Makes the built-in grids, and times one pass over them in each of the ways that bench offers. */
#include "tool/bench/trials.h"

#include "lib/core/clock.h"
#include "lib/core/thread.h"
#include "lib/input/lines/lines.h"
#include "tool/bench/figures.h"
#include "tool/gen/generator.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- The grids ---- */

typedef struct {
    uint32_t side; /* 0 if sides vary */
    size_t count;
    int16_t *cells;        /* those of all the grids, one grid after another */
    tetro_grid *grids;     /* `cells`, `grids` and `results` are null without `as_arrays` */
    int64_t *sums;         /* by the reference engine */
    tetro_result *results; /* room for what a trial finds */
    int64_t *found;        /* the same, for calls that give only sums */
    char *text;
    size_t text_size;
    size_t *text_starts; /* of each grid, and then the end */
} Workload;

typedef struct {
    uint32_t least_side;
    uint32_t greatest_side;
    Bounds cells;
    size_t count;
    size_t distinct; /* later grids repeat these, since the reference engine is slow */
    bool as_arrays;
} Design;

/* The large grids together are too big for most caches, as a real batch is. Saved runs are compared
 * with later ones, so these designs must not change. No cell has more digits than the greatest. */
static const Design designs[WORKLOAD_COUNT] = {
    [LARGE_GRIDS] = {500, 500, {1, 1000}, 64, 7, true},
    [TINY_GRIDS] = {4, 4, {1, 1000}, 150000, 50000, true},
    [SIGNED_GRIDS] = {500, 500, {-1000, 1000}, 12, 3, false},
    [LONG_GRIDS] = {500, 500, {INT32_MIN, INT32_MAX}, 6, 3, false},
    [MIXED_GRIDS] = {4, 10, {1, 1000}, 50000, 25000, false},
};

uint32_t workload_side(WorkloadId id) {
    return designs[id].least_side == designs[id].greatest_side ? designs[id].least_side : 0;
}

static uint32_t pick_side(const Design *design, Random *random) {
    const uint32_t choices = design->greatest_side - design->least_side + 1;
    return design->least_side + (uint32_t)random_below(random, choices);
}

/* Adds the grid at `index` to the workload. Returns it as 32-bit cells, which it puts in `cells`.
 */
static tetro_grid make_grid(Workload *workload, size_t index, const Design *design, Random *random,
                            int32_t *cells) {
    const uint32_t rows = pick_side(design, random);
    const uint32_t cols = pick_side(design, random);
    const Recipe recipe = {FAMILY_UNIFORM, rows, cols, design->cells};
    Generator generator = generator_start(&recipe, random, 0);
    char *text = workload->text + workload->text_size;
    text = format_row(text, (const int32_t[]){(int32_t)rows, (int32_t)cols}, 2);
    for (size_t row = 0; row < rows; row++) {
        generator_next_row(&generator, cells + row * cols);
        text = format_row(text, cells + row * cols, cols);
    }
    workload->text_size = workload->text_starts[index + 1] = (size_t)(text - workload->text);
    if (workload->cells && workload->grids) {
        const size_t area = (size_t)rows * cols;
        int16_t *const array = workload->cells + index * area;
        for (size_t i = 0; i < area; i++) {
            array[i] = (int16_t)cells[i];
        }
        workload->grids[index] = tetro_dense_grid(array, TETRO_INT16, rows, cols);
    }
    return tetro_dense_grid(cells, TETRO_INT32, rows, cols);
}

static bool allocate(Workload *workload, const Design *design, size_t area) {
    const size_t count = workload->count;
    const size_t numbers = count * (area + 2); /* two are each grid's header */
    const size_t longest_number =
        (size_t)snprintf(NULL, 0, "-%" PRId32 " ", design->cells.greatest);
    workload->sums = calloc(count, sizeof(int64_t));
    workload->found = calloc(count, sizeof(int64_t));
    workload->text = malloc(numbers * longest_number + INTEGER_TEXT_MAX);
    workload->text_starts = calloc(count + 1, sizeof(size_t));
    if (design->as_arrays) {
        workload->cells = malloc(count * area * sizeof(int16_t));
        workload->grids = malloc(count * sizeof(tetro_grid));
        workload->results = malloc(count * sizeof(tetro_result));
    }
    return workload->sums && workload->found && workload->text && workload->text_starts &&
           (!design->as_arrays || (workload->cells && workload->grids && workload->results));
}

/* Free the workload even if this fails. */
static tetro_status workload_make(Workload *workload, WorkloadId id, double share) {
    const Design *const design = &designs[id];
    const size_t area = (size_t)design->greatest_side * design->greatest_side;
    *workload =
        (Workload){workload_side(id), .count = (size_t)MAX((double)design->count * share, 1)};
    int32_t *const cells = malloc(area * sizeof(int32_t));
    const tetro_options options = {.engine = TETRO_ENGINE_TRANSFORM};
    tetro_solver *reference = NULL;
    tetro_status status = cells && allocate(workload, design, area)
                              ? tetro_solver_new(&options, &reference)
                              : TETRO_NO_MEMORY;
    Random random = {0};
    for (size_t index = 0; status == TETRO_OK && index < workload->count; index++) {
        if (index % design->distinct == 0) {
            random = (Random){design->greatest_side};
        }
        const tetro_grid grid = make_grid(workload, index, design, &random, cells);
        tetro_result result = {.sum = workload->sums[index % design->distinct]};
        if (index < design->distinct) {
            status = tetro_solve_grid(reference, &grid, &result);
        }
        workload->sums[index] = result.sum;
    }
    tetro_solver_free(reference);
    free(cells);
    return status;
}

static void workload_free(Workload *workload) {
    free(workload->cells);
    free(workload->grids);
    free(workload->sums);
    free(workload->results);
    free(workload->found);
    free(workload->text);
    free(workload->text_starts);
}

/* ---- Reading and scanning, for which the library has no call ---- */

/* As much text as the library scans at a time. */
enum { CHUNK_BYTES = 256 << 10 };

/* One pass over a workload's text. Threads take a few grids at a time until none is left. */
typedef struct {
    const Workload *workload;
    const Routines *scanner; /* null to only read */
    bool checking;
    _Atomic size_t next_grid;
    _Atomic bool wrong;
    _Atomic bool out_of_memory;
} Sweep;

typedef struct {
    pthread_t thread;
    Sweep *sweep;
    Lines lines;          /* kept from trial to trial, so that allocating it is not timed */
    uint8_t padding[128]; /* so that two threads never share a cache line */
} Sweeper;

/* `*number` is the index of the next number in the whole text, counting the grids' headers. */
static bool scanned_rightly(const Workload *workload, const Lines *lines, size_t *number) {
    const size_t area = (size_t)workload->side * workload->side;
    size_t cell = 0;
    for (size_t index = 0; index < lines->count; index++) {
        for (const size_t end = cell + line_records(lines)[index].shape; cell < end;
             cell++, ++*number) {
            const size_t grid = *number / (area + 2);
            const size_t within = *number % (area + 2);
            const int32_t expected =
                within < 2 ? (int32_t)workload->side : workload->cells[grid * area + within - 2];
            if (cell_at(lines, cell) != expected) {
                return false;
            }
        }
    }
    return true;
}

static void scan_grids(Sweep *sweep, Lines *lines, size_t first_grid, Span text) {
    const Workload *const workload = sweep->workload;
    const size_t numbers_per_grid = (size_t)workload->side * workload->side + 2;
    const size_t first_number = first_grid * numbers_per_grid;
    size_t number = first_number;
    while (text.start < text.end) {
        const uint8_t *const cut = text.start + MIN(span_size(text) - 1, CHUNK_BYTES);
        const uint8_t *const line_end = memchr(cut, '\n', (size_t)(text.end - cut));
        const size_t size = (size_t)(line_end + 1 - text.start);
        if (!scan_text(lines, sweep->scanner, (RowForm){0}, text.start, size)) {
            sweep->out_of_memory = true;
        } else if (sweep->checking && !scanned_rightly(workload, lines, &number)) {
            sweep->wrong = true;
        }
        text.start += size;
    }
    if (sweep->checking && (number == first_number || number % numbers_per_grid != 0)) {
        sweep->wrong = true;
    }
}

static void *sweep_grids(void *argument) {
    Sweeper *const sweeper = argument;
    Sweep *const sweep = sweeper->sweep;
    const Workload *const workload = sweep->workload;
    const uint8_t *const text = (const uint8_t *)workload->text;
    const size_t grids_at_a_time = 1 + CHUNK_BYTES / (workload->text_size / workload->count);
    for (;;) {
        const size_t first = atomic_fetch_add(&sweep->next_grid, grids_at_a_time);
        if (first >= workload->count) {
            return NULL;
        }
        const size_t end = MIN(first + grids_at_a_time, workload->count);
        const Span grids = {text + workload->text_starts[first], text + workload->text_starts[end]};
        if (sweep->scanner) {
            scan_grids(sweep, &sweeper->lines, first, grids);
        } else if (memchr(grids.start, 'x', span_size(grids))) {
            /* The text has no 'x', so memchr reads all of it, about as fast as anything can. */
            sweep->wrong = true;
        }
    }
}

static Trial run_sweep(Sweep *sweep, Sweeper *sweepers, uint32_t threads) {
    const double start = seconds_now();
    uint32_t started = 1;
    for (; started < threads; started++) {
        sweepers[started].sweep = sweep;
        if (!thread_start(&sweepers[started].thread, sweep_grids, &sweepers[started])) {
            break;
        }
    }
    sweepers[0].sweep = sweep;
    sweep_grids(&sweepers[0]);
    for (uint32_t i = 1; i < started; i++) {
        pthread_join(sweepers[i].thread, NULL);
    }
    return (Trial){sweep->out_of_memory ? TETRO_NO_MEMORY : TETRO_OK, !sweep->wrong,
                   (double)sweep->workload->text_size / (seconds_now() - start)};
}

/* ---- The library's own calls ---- */

static int keep_sum(void *context, const tetro_event *event) {
    const Workload *const workload = context;
    if (event->kind == TETRO_EVENT_RESULT && event->grid <= workload->count) {
        workload->found[event->grid - 1] = event->result.sum;
    }
    return 0;
}

static tetro_status solve(Method method, tetro_solver *solver, const Workload *workload) {
    if (method == SOLVE_GRIDS) {
        return tetro_solve_grids(solver, workload->grids, workload->count, workload->results);
    }
    if (method == SOLVE_TEXT) {
        return tetro_solve_buffer(solver, workload->text, workload->text_size, keep_sum,
                                  (void *)workload);
    }
    if (method == SOLVE_STACK) {
        const int64_t stride = workload->grids[0].row_stride * workload->side;
        return tetro_solve_stack(solver, workload->grids, workload->count, stride, workload->found);
    }
    tetro_status status = TETRO_OK;
    for (size_t i = 0; i < workload->count && status == TETRO_OK; i++) {
        status = tetro_solve_grid(solver, &workload->grids[i], &workload->results[i]);
    }
    return status;
}

const char *unit_of(Method method) {
    switch (method) {
    case SOLVE_EACH: return SECONDS_PER_GRID;
    case SOLVE_GRIDS:
    case SOLVE_STACK: return CELLS_PER_SECOND;
    default: return BYTES_PER_SECOND;
    }
}

static double figure_of(Method method, const Workload *workload, double seconds) {
    const double grids = (double)workload->count;
    switch (method) {
    case SOLVE_EACH: return seconds / grids;
    case SOLVE_GRIDS:
    case SOLVE_STACK: return grids * workload->side * workload->side / seconds;
    default: return (double)workload->text_size / seconds;
    }
}

static Trial run_call(Method method, tetro_solver *solver, const Workload *workload) {
    const bool gives_results = method == SOLVE_GRIDS || method == SOLVE_EACH;
    if (gives_results) {
        memset(workload->results, 0, workload->count * sizeof(tetro_result));
    } else {
        memset(workload->found, 0, workload->count * sizeof(int64_t));
    }
    const double start = seconds_now();
    const tetro_status status = solve(method, solver, workload);
    Trial trial = {status, true, figure_of(method, workload, seconds_now() - start)};
    for (size_t i = 0; i < workload->count; i++) {
        const int64_t sum = gives_results ? workload->results[i].sum : workload->found[i];
        trial.right &= sum == workload->sums[i];
    }
    return trial;
}

/* ---- All of them ---- */

struct Workloads {
    Workload by_id[WORKLOAD_COUNT];
    uint32_t threads;
    Sweeper sweepers[];
};

Workloads *workloads_new(uint32_t threads, double share) {
    Workloads *const workloads = calloc(1, sizeof(Workloads) + threads * sizeof(Sweeper));
    if (!workloads) {
        return NULL;
    }
    workloads->threads = threads;
    for (WorkloadId id = LARGE_GRIDS; id < WORKLOAD_COUNT; id++) {
        if (workload_make(&workloads->by_id[id], id, share) != TETRO_OK) {
            workloads_free(workloads);
            return NULL;
        }
    }
    return workloads;
}

void workloads_free(Workloads *workloads) {
    if (!workloads) {
        return;
    }
    for (size_t i = 0; i < WORKLOAD_COUNT; i++) {
        workload_free(&workloads->by_id[i]);
    }
    for (uint32_t i = 0; i < workloads->threads; i++) {
        lines_free(&workloads->sweepers[i].lines);
    }
    free(workloads);
}

Trial run_trial(Workloads *workloads, WorkloadId id, Method method, tetro_solver *solver,
                bool warming_up) {
    const Workload *const workload = &workloads->by_id[id];
    if (method != READ_TEXT && method != SCAN_TEXT) {
        return run_call(method, solver, workload);
    }
    Sweep sweep = {.workload = workload,
                   .scanner = method == SCAN_TEXT ? routines_for(tetro_solver_isa(solver)) : NULL,
                   .checking = warming_up};
    const uint32_t threads = tetro_solver_threads(solver);
    return run_sweep(&sweep, workloads->sweepers, MIN(threads, workloads->threads));
}
