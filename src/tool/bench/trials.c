/* Makes the built-in grids, and times one pass over them in each of the ways that bench offers. */
#include "tool/bench/measure.h"

#include "lib/core/clock.h"
#include "lib/core/thread.h"
#include "lib/input/lines/lines.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- The grids ---- */

typedef struct {
    size_t count;
    char *text;
    size_t text_size;
    int64_t text_total;    /* the sum of all the numbers in the text */
    int16_t *cells;        /* those of all the grids, one grid after another */
    tetro_grid *grids;     /* `cells`, `grids` and `results` are null without `as_arrays` */
    int64_t *sums;         /* by the reference engine */
    tetro_result *results; /* room for what a trial finds */
    int64_t *found;        /* the same, for calls that give only sums */
} Workload;

typedef struct {
    Limits limits;
    size_t count;
    size_t distinct; /* later grids repeat these, since the reference engine is slow */
    bool as_arrays;
} Design;

/* The large grids together are too big for most caches, as a real batch is. Saved runs are compared
 * with later ones, so these designs must not change. No cell has more digits than the greatest. */
static const Design designs[WORKLOAD_COUNT] = {
    [LARGE_GRIDS] = {{{500, 500}, {1, 1000}}, 64, 7, true},
    [TINY_GRIDS] = {{{4, 4}, {1, 1000}}, 150000, 50000, true},
    [SIGNED_GRIDS] = {{{500, 500}, {-1000, 1000}}, 12, 3, false},
    [LONG_GRIDS] = {{{500, 500}, {INT32_MIN, INT32_MAX}}, 6, 3, false},
    [MIXED_GRIDS] = {{{4, 10}, {1, 1000}}, 50000, 25000, false},
};

uint32_t workload_side(WorkloadId id) {
    const Bounds sides = designs[id].limits.sides;
    return sides.least == sides.greatest ? (uint32_t)sides.least : 0;
}

static void add_line(Workload *workload, const int32_t *numbers, size_t count) {
    const char *const end = format_row(workload->text + workload->text_size, numbers, count);
    workload->text_size = (size_t)(end - workload->text);
    for (size_t i = 0; i < count; i++) {
        workload->text_total += numbers[i];
    }
}

static void add_grid(Workload *workload, size_t index, const Board *board) {
    add_line(workload, (const int32_t[]){(int32_t)board->rows, (int32_t)board->cols}, 2);
    for (size_t row = 0; row < board->rows; row++) {
        add_line(workload, board->cells + row * board->cols, board->cols);
    }
    if (workload->cells && workload->grids) {
        int16_t *const array = workload->cells + index * board_size(board);
        for (size_t i = 0; i < board_size(board); i++) {
            array[i] = (int16_t)board->cells[i];
        }
        workload->grids[index] = tetro_dense_grid(array, TETRO_INT16, board->rows, board->cols);
    }
}

static bool allocate(Workload *workload, const Design *design, size_t area) {
    const size_t count = workload->count;
    const size_t numbers = count * (area + 2); /* two are each grid's header */
    const size_t longest_number =
        (size_t)snprintf(NULL, 0, "-%" PRId32 " ", design->limits.cells.greatest);
    workload->sums = calloc(count, sizeof(int64_t));
    workload->found = calloc(count, sizeof(int64_t));
    workload->text = malloc(numbers * longest_number + INTEGER_TEXT_MAX);
    if (design->as_arrays) {
        workload->cells = malloc(count * area * sizeof(int16_t));
        workload->grids = malloc(count * sizeof(tetro_grid));
        workload->results = calloc(count, sizeof(tetro_result));
    }
    return workload->sums && workload->found && workload->text &&
           (!design->as_arrays || (workload->cells && workload->grids && workload->results));
}

/* Returns false if memory ran out. Free the workload either way. */
static bool workload_make(Workload *workload, const Design *design, double share) {
    const Bounds sides = design->limits.sides;
    const size_t area = (size_t)sides.greatest * (size_t)sides.greatest;
    workload->count = (size_t)MAX((double)design->count * share, 1);
    Board board = {.cells = malloc(area * sizeof(int32_t))};
    const tetro_options options = {.engine = TETRO_ENGINE_TRANSFORM};
    tetro_solver *reference = NULL;
    bool made = board.cells && allocate(workload, design, area) &&
                tetro_solver_new(&options, &reference) == TETRO_OK;
    Random random = {0};
    for (size_t index = 0; made && index < workload->count; index++) {
        if (index % design->distinct == 0) {
            random = (Random){(uint64_t)sides.greatest};
        }
        board.rows = (uint32_t)random_between(&random, sides.least, sides.greatest);
        board.cols = (uint32_t)random_between(&random, sides.least, sides.greatest);
        board_generate(&board, FAMILY_UNIFORM, design->limits.cells, &random, 0);
        add_grid(workload, index, &board);
        const tetro_grid grid = board_view(&board);
        tetro_result result = {.sum = workload->sums[index % design->distinct]};
        made = index >= design->distinct || tetro_solve_grid(reference, &grid, &result) == TETRO_OK;
        workload->sums[index] = result.sum;
    }
    tetro_solver_free(reference);
    free(board.cells);
    return made;
}

/* ---- Reading and scanning, for which the library has no call ---- */

/* As much text as the library scans at a time. */
enum { CHUNK_BYTES = 256 << 10 };

/* One pass over a workload's text. Each thread takes a chunk at a time until none is left. */
typedef struct {
    const Workload *workload;
    const Routines *scanner; /* null to only read */
    bool checking;
    _Atomic size_t next_offset;
    _Atomic int64_t total; /* of the numbers that were scanned, while checking */
    _Atomic tetro_status status;
} TextPass;

typedef struct {
    pthread_t thread;
    TextPass *pass;
    Lines lines;          /* kept from trial to trial, so that allocating it is not timed */
    uint8_t padding[128]; /* so that two threads never share a cache line */
} PassThread;

static int64_t total_of(const Lines *lines) {
    int64_t total = 0;
    for (size_t index = 0, cell = 0; index < lines->count; index++) {
        for (const size_t end = cell + line_records(lines)[index].shape; cell < end; cell++) {
            total += cell_at(lines, cell);
        }
    }
    return total;
}

/* Chunks hold whole lines. This returns the end of the line that has the byte at `offset`. */
static const char *chunk_boundary(const Workload *workload, size_t offset) {
    const size_t at = MIN(offset, workload->text_size - 1);
    const char *const newline = memchr(workload->text + at, '\n', workload->text_size - at);
    return offset == 0 ? workload->text : newline + 1;
}

static void *take_chunks(void *argument) {
    PassThread *const self = argument;
    TextPass *const pass = self->pass;
    for (;;) {
        const size_t offset = atomic_fetch_add(&pass->next_offset, CHUNK_BYTES);
        const char *const start = chunk_boundary(pass->workload, offset);
        const size_t size = (size_t)(chunk_boundary(pass->workload, offset + CHUNK_BYTES) - start);
        if (size == 0) {
            return NULL;
        }
        if (!pass->scanner) {
            /* The text has no 'x', so memchr reads all of it, about as fast as anything can. */
            if (memchr(start, 'x', size)) {
                pass->status = TETRO_BAD_DATA;
            }
        } else if (!scan_text(&self->lines, pass->scanner, (RowForm){0}, (const uint8_t *)start,
                              size)) {
            pass->status = TETRO_NO_MEMORY;
        } else if (pass->checking) {
            pass->total += total_of(&self->lines);
        }
    }
}

static tetro_status run_text_pass(TextPass *pass, PassThread *threads, uint32_t thread_count) {
    uint32_t started = 1;
    for (; started < thread_count; started++) {
        threads[started].pass = pass;
        if (!thread_start(&threads[started].thread, take_chunks, &threads[started])) {
            break;
        }
    }
    threads[0].pass = pass;
    take_chunks(&threads[0]);
    for (uint32_t i = 1; i < started; i++) {
        pthread_join(threads[i].thread, NULL);
    }
    const bool is_wrong = pass->checking && pass->total != pass->workload->text_total;
    return pass->status == TETRO_OK && is_wrong ? TETRO_BAD_DATA : pass->status;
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
        const int64_t stride = workload->grids->row_stride * (int64_t)workload->grids->rows;
        return tetro_solve_stack(solver, workload->grids, workload->count, stride, workload->found);
    }
    tetro_status status = TETRO_OK;
    for (size_t i = 0; i < workload->count && status == TETRO_OK; i++) {
        status = tetro_solve_grid(solver, &workload->grids[i], &workload->results[i]);
    }
    return status;
}

/* Also erases what was found, so that the next trial cannot pass by finding nothing. */
static bool found_right_sums(Method method, const Workload *workload) {
    const bool gives_results = method == SOLVE_GRIDS || method == SOLVE_EACH;
    bool right = true;
    for (size_t i = 0; i < workload->count; i++) {
        int64_t *const sum = gives_results ? &workload->results[i].sum : &workload->found[i];
        right &= *sum == workload->sums[i];
        *sum = INT64_MIN;
    }
    return right;
}

/* ---- All of them ---- */

struct Workloads {
    Workload by_id[WORKLOAD_COUNT];
    PassThread threads[MOST_THREADS];
};

Workloads *workloads_new(double share) {
    Workloads *const workloads = calloc(1, sizeof(Workloads));
    for (size_t i = 0; workloads && i < WORKLOAD_COUNT; i++) {
        if (!workload_make(&workloads->by_id[i], &designs[i], share)) {
            workloads_free(workloads);
            return NULL;
        }
    }
    return workloads;
}

void workloads_free(Workloads *workloads) {
    for (size_t i = 0; workloads && i < WORKLOAD_COUNT; i++) {
        const Workload *const workload = &workloads->by_id[i];
        free(workload->cells);
        free(workload->grids);
        free(workload->sums);
        free(workload->results);
        free(workload->found);
        free(workload->text);
    }
    for (size_t i = 0; workloads && i < MOST_THREADS; i++) {
        lines_free(&workloads->threads[i].lines);
    }
    free(workloads);
}

static double figure_of(const Work *work, const Workload *workload, double seconds) {
    const double grids = (double)workload->count;
    const double side = workload_side(work->workload);
    if (strcmp(work->unit, SECONDS_PER_GRID) == 0) {
        return seconds / grids;
    }
    const bool counts_cells = strcmp(work->unit, CELLS_PER_SECOND) == 0;
    return (counts_cells ? grids * side * side : (double)workload->text_size) / seconds;
}

tetro_status run_trial(Workloads *workloads, const Work *work, tetro_solver *solver,
                       bool warming_up, double *figure) {
    const Workload *const workload = &workloads->by_id[work->workload];
    const bool scans = work->method == SCAN_TEXT;
    const bool solves = !scans && work->method != READ_TEXT;
    const uint32_t thread_count = tetro_solver_threads(solver);
    TextPass pass = {workload, scans ? routines_for(tetro_solver_isa(solver)) : NULL,
                     .checking = scans && warming_up};
    const double start = seconds_now();
    const tetro_status status = solves ? solve(work->method, solver, workload)
                                       : run_text_pass(&pass, workloads->threads, thread_count);
    *figure = figure_of(work, workload, seconds_now() - start);
    const bool is_wrong = status == TETRO_OK && solves && !found_right_sums(work->method, workload);
    return is_wrong ? TETRO_BAD_DATA : status;
}
