#include "tool/bench/trials.h"

#include "lib/batch/crew.h"
#include "lib/core/clock.h"

#include <stdatomic.h>
#include <string.h>

/* ---- Work that the library has no call for: threads take runs of grids from a counter ---- */

typedef struct {
    tetro_solver *solver;
    const Workload *workload;
    bool checking;
    _Atomic size_t next_grid;
    _Atomic bool wrong;
    _Atomic bool out_of_memory;
} Sweep;

typedef struct {
    size_t first_grid;
    const uint8_t *at;
    const uint8_t *end;
} Stretch;

static bool take_stretch(Sweep *sweep, Stretch *stretch) {
    const Workload *const workload = sweep->workload;
    const size_t grids =
        1 + sweep->solver->tuning.chunk_bytes / (workload->text_size / workload->count);
    const size_t first = atomic_fetch_add(&sweep->next_grid, grids);
    if (first >= workload->count) {
        return false;
    }
    const uint8_t *const text = (const uint8_t *)workload->text;
    *stretch = (Stretch){first, text + workload->text_starts[first],
                         text + workload->text_starts[MIN(first + grids, workload->count)]};
    return true;
}

/* libc's search for a byte that is not there is as fast a reader as the machine has. */
static void read_memory(void *context, uint32_t worker) {
    (void)worker;
    Sweep *const sweep = context;
    for (Stretch stretch; take_stretch(sweep, &stretch);) {
        if (memchr(stretch.at, 'x', (size_t)(stretch.end - stretch.at))) {
            sweep->wrong = true;
        }
    }
}

/* `*number` counts the numbers of the whole text, headers included. */
static bool scanned_rightly(const Workload *workload, const Lines *lines, size_t *number) {
    const size_t area = (size_t)workload->side * workload->side;
    size_t cell = 0;
    for (size_t index = 0; index < lines->count; index++) {
        for (const size_t end = cell + line_table(lines)[index].shape; cell < end;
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

static void scan(void *context, uint32_t worker) {
    Sweep *const sweep = context;
    const tetro_solver *const solver = sweep->solver;
    const Workload *const workload = sweep->workload;
    const size_t numbers_per_grid = (size_t)workload->side * workload->side + 2;
    Lines *const lines = &solver->workers[worker].lines;
    for (Stretch stretch; take_stretch(sweep, &stretch);) {
        size_t number = stretch.first_grid * numbers_per_grid;
        while (stretch.at < stretch.end) {
            const size_t left = (size_t)(stretch.end - stretch.at);
            const size_t size =
                find_line_end(stretch.at, MIN(left - 1, solver->tuning.chunk_bytes), left) + 1;
            if (!scan_text(lines, solver->engine.routines, (RowForm){0}, stretch.at, size)) {
                sweep->out_of_memory = true;
            } else if (sweep->checking && !scanned_rightly(workload, lines, &number)) {
                sweep->wrong = true;
            }
            stretch.at += size;
        }
        if (sweep->checking &&
            (number == stretch.first_grid * numbers_per_grid || number % numbers_per_grid)) {
            sweep->wrong = true;
        }
    }
}

static Trial run_sweep(void (*work)(void *, uint32_t), Sweep *sweep) {
    const double start = seconds_now();
    const uint32_t helpers = crew_start(sweep->solver, work, sweep);
    work(sweep, 0);
    crew_join(sweep->solver, helpers);
    return (Trial){seconds_now() - start, !sweep->wrong,
                   sweep->out_of_memory ? TETRO_NO_MEMORY : TETRO_OK};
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

Trial run_trial(Method method, tetro_solver *solver, const Workload *workload, bool first) {
    if (method == READ_TEXT || method == SCAN_TEXT) {
        return run_sweep(method == READ_TEXT ? read_memory : scan,
                         &(Sweep){.solver = solver, .workload = workload, .checking = first});
    }
    const bool gives_results = method == SOLVE_GRIDS || method == SOLVE_EACH;
    if (gives_results) {
        memset(workload->results, 0, workload->count * sizeof(tetro_result));
    } else {
        memset(workload->found, 0, workload->count * sizeof(int64_t));
    }
    const double start = seconds_now();
    const tetro_status status = solve(method, solver, workload);
    Trial trial = {seconds_now() - start, true, status};
    for (size_t i = 0; i < workload->count; i++) {
        const int64_t sum = gives_results ? workload->results[i].sum : workload->found[i];
        trial.right &= sum == workload->sums[i];
    }
    return trial;
}
