/* The calls that solve grids in the caller's memory. With enough cells, threads share the work from
 * a queue: each takes a run of small grids, or one part of a large grid, at a time. */
#include "lib/batch/helpers.h"

/* ---- Checking the caller's views ---- */

static bool refuse(Fault *fault, const char *message) {
    fault_at(fault, 0, 0, "%s", message);
    fault->status = TETRO_BAD_ARGUMENT;
    return false;
}

typedef struct {
    uint64_t step; /* in bytes */
    uint64_t count;
} Axis;

static Axis axis_of(int64_t stride, uint64_t count) {
    return (Axis){stride < 0 ? -(uint64_t)stride : (uint64_t)stride, count};
}

static void order_by_step(Axis *first, Axis *second) {
    if (first->step > second->step) {
        const Axis larger = *first;
        *first = *second;
        *second = larger;
    }
}

/* Whether no two cells overlap in memory. This catches strides that were left at 0, or given in
 * cells instead of bytes. Each axis must step past all the bytes that the smaller steps cover. */
static bool cells_lie_apart(const tetro_grid *grid, uint64_t count, int64_t stride) {
    const int64_t size = (int64_t)type_size(grid->type);
    if (count == 1 && grid->col_stride == size && grid->row_stride >= size * (int64_t)grid->cols) {
        return true; /* the usual case; sorting would cost a small grid a tenth of its time */
    }
    Axis axes[] = {axis_of(grid->col_stride, grid->cols), axis_of(grid->row_stride, grid->rows),
                   axis_of(stride, count)};
    order_by_step(&axes[0], &axes[1]);
    order_by_step(&axes[1], &axes[2]);
    order_by_step(&axes[0], &axes[1]);
    uint64_t span = (uint64_t)size;
    for (const Axis *axis = axes; axis < axes + COUNT_OF(axes); axis++) {
        if (axis->count > 1 && axis->step < span) {
            return false;
        }
        span += axis->step * (axis->count - 1);
    }
    return true;
}

/* Checks `count` grids like this one, `stride` bytes apart. Returns false with a fault. */
static bool check_view(const tetro_grid *grid, uint64_t count, int64_t stride, Fault *fault) {
    if (!is_cell_type(grid->type)) {
        return refuse(fault, "the grid's type is not a tetro_type");
    }
    if (grid->flags & ~(TETRO_GRID_SWAPPED | TETRO_GRID_OVERLAPPING)) {
        return refuse(fault, "the grid has an unknown flag");
    }
    if (!check_shape((int64_t)MIN(grid->rows, INT64_MAX), (int64_t)MIN(grid->cols, INT64_MAX), 0, 0,
                     fault)) {
        return false;
    }
    if (!grid->data) {
        return refuse(fault, "the grid's data is null");
    }
    return grid->flags & TETRO_GRID_OVERLAPPING || cells_lie_apart(grid, count, stride) ||
           refuse(fault, "the cells overlap; give strides in bytes, or set TETRO_GRID_OVERLAPPING");
}

/* ---- Whole grids ---- */

/* The caller's grids: an array of tetro_grid with `results`, or a stack with `sums`. */
typedef struct {
    const tetro_grid *views; /* for a stack, this describes only the first grid */
    tetro_result *results;
    int64_t stride;
    int64_t *sums; /* null unless it is a stack */
} Grids;

static uint64_t cell_count(const tetro_grid *grid) {
    return grid->rows * grid->cols;
}

static Stack stack_from(const Grids *grids, size_t first, size_t end) {
    const Stack all = {grid_of_view(grids->views), grids->stride, end};
    return (Stack){stack_grid(&all, first), all.stride, end - first};
}

static Grid grid_at(const Grids *grids, size_t index) {
    return grids->sums ? stack_from(grids, index, index).first : grid_of_view(&grids->views[index]);
}

static Origin origin_of(const Grids *grids, size_t index) {
    return (Origin){.in_stack = grids->sums, .stack_index = index};
}

static void store(const Engine *engine, const Grids *grids, size_t index, const Placement *best) {
    if (grids->sums) {
        grids->sums[index] = best->sum;
    } else {
        set_result(engine, best, &grids->results[index]);
    }
}

static Placement stored(const Grids *grids, size_t index) {
    return grids->sums
               ? (Placement){.sum = grids->sums[index]}
               : placement_from_cells(grids->results[index].sum, grids->results[index].cells);
}

static bool are_alike(const tetro_grid *a, const tetro_grid *b) {
    return a->rows == b->rows && a->cols == b->cols && a->row_stride == b->row_stride &&
           a->col_stride == b->col_stride && a->type == b->type && a->flags == b->flags;
}

/* Counts how many grids, from the first on, can be solved together, one in each vector lane. */
static size_t count_alike(const Engine *engine, const tetro_grid *views, size_t count) {
    if (engine->kind != TETRO_ENGINE_SIMD || cell_count(views) > MOST_LANE_CELLS) {
        return 1;
    }
    size_t alike = 1;
    while (alike < MIN(count, engine->routines->lane_count) && are_alike(views, &views[alike])) {
        alike++;
    }
    return alike;
}

/* Returns false, with nothing solved, if they must be solved one by one after all. */
static bool solve_alike(const Engine *engine, Buffer *scratch, const tetro_grid *views,
                        size_t count, tetro_result *results) {
    const Grid first = grid_of_view(views);
    Group group = group_like(&first);
    for (; group.count < count; group.count++) {
        group.data[group.count] = views[group.count].data;
    }
    int64_t sums[MOST_LANES];
    Spot spots[MOST_LANES];
    if (!solve_group(engine, scratch, &group, (Results){sums, spots})) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const Placement best = placement_at(sums[i], engine->find_place ? spots[i] : (Spot){0});
        set_result(engine, &best, &results[i]);
    }
    return true;
}

/* Returns `end`, or the index of the grid that failed. */
static size_t solve_whole_grids(const Engine *engine, Buffer *scratch, const Grids *grids,
                                size_t first, size_t end, Fault *fault) {
    if (grids->sums) {
        const Stack stack = stack_from(grids, first, end);
        return first + solve_stack(engine, scratch, &stack, origin_of(grids, first),
                                   (Results){grids->sums + first, NULL}, fault);
    }
    for (size_t index = first; index < end;) {
        const size_t alike = count_alike(engine, &grids->views[index], end - index);
        if (alike > 1 &&
            solve_alike(engine, scratch, &grids->views[index], alike, &grids->results[index])) {
            index += alike;
            continue;
        }
        for (const size_t last = index + alike - 1; index <= last; index++) {
            const Band band = {NULL, grid_of_view(&grids->views[index])};
            Placement best;
            if (!solve_band(engine, scratch, &band, origin_of(grids, index), &best, fault)) {
                return index;
            }
            set_result(engine, &best, &grids->results[index]);
        }
    }
    return end;
}

/* ---- On threads ---- */

typedef struct {
    tetro_solver *solver;
    const Engine *engine;
    const Grids *grids;

    pthread_mutex_t lock; /* guards what follows, and the results of grids solved in parts */
    size_t next_grid;
    uint64_t next_start; /* the row or column at which that grid's next part starts */
    size_t end;          /* the count, or the index of the first grid that has failed */
    Fault *fault;        /* why that grid failed */
} Queue;

/* One job for a thread. It is the whole grids from `first` up to, but not including, `end`. If the
 * two are equal, it is `part` of grid `first`, with its top left cell at `corner`. */
typedef struct {
    size_t first;
    size_t end;
    Grid part;
    tetro_cell corner;
} Share;

/* Parts overlap, so that each placement lies wholly in one. Cutting across the longer side makes
 * that overlap smallest. The grid's result starts as NO_PLACEMENT, and each part may improve it. */
static void take_part(Queue *queue, Share *share) {
    const Grid grid = grid_at(queue->grids, queue->next_grid);
    const bool tall = grid.rows >= grid.cols;
    const uint64_t side = tall ? grid.rows : grid.cols;
    const uint64_t across = tall ? grid.cols : grid.rows;
    const uint64_t start = queue->next_start;
    const uint64_t wanted = MAX(queue->solver->tuning.cells_per_job / across, TILE_ROWS);
    const uint64_t length = MIN(wanted, side - start);

    share->corner = tall ? (tetro_cell){(uint32_t)start, 0} : (tetro_cell){0, (uint32_t)start};
    share->part = grid;
    share->part.data = cell_address(&grid, share->corner.row, share->corner.col);
    share->part.rows = tall ? length : grid.rows;
    share->part.cols = tall ? grid.cols : length;
    if (start == 0) {
        store(queue->engine, queue->grids, queue->next_grid, &NO_PLACEMENT);
    }
    queue->next_start = start + length < side ? start + length - OVERLAP : 0;
    queue->next_grid += queue->next_start == 0;
}

static bool solve_part(Queue *queue, Buffer *scratch, const Share *share, Fault *fault) {
    const Origin origin = {.first_row = share->corner.row};
    Placement best;
    if (!solve_band(queue->engine, scratch, &(Band){NULL, share->part}, origin, &best, fault)) {
        return false;
    }
    best.col += share->corner.col;
    pthread_mutex_lock(&queue->lock);
    const Placement so_far = stored(queue->grids, share->first);
    if (placement_beats(&best, &so_far)) {
        store(queue->engine, queue->grids, share->first, &best);
    }
    pthread_mutex_unlock(&queue->lock);
    return true;
}

/* Returns the end of the run of whole grids that a thread takes, starting at `first`. The run is
 * empty if that grid is so large that it must be solved in parts. */
static size_t end_of_share(const Queue *queue, size_t first) {
    const uint64_t wanted = queue->solver->tuning.cells_per_job;
    const tetro_grid *const views = queue->grids->views;
    if (queue->grids->sums) {
        const Stack rest = stack_from(queue->grids, first, queue->end);
        /* Interleaved grids (see lanes.h) are fastest in lanes, so take enough to fill a vector. */
        const uint64_t least = is_interleaved(&rest) && rest.count >= MOST_LANES ? MOST_LANES : 0;
        return first + (size_t)MIN(MAX(wanted / cell_count(views), least), rest.count);
    }
    size_t end = first;
    for (uint64_t cells = 0; end < queue->end && (cells += cell_count(&views[end])) <= wanted;) {
        end++;
    }
    return end;
}

static bool take_share(Queue *queue, Share *share) {
    pthread_mutex_lock(&queue->lock);
    const bool found = queue->next_grid < queue->end;
    if (found) {
        *share = (Share){.first = queue->next_grid, .end = end_of_share(queue, queue->next_grid)};
        queue->next_grid = share->end;
    }
    if (found && share->end == share->first) {
        take_part(queue, share);
    }
    pthread_mutex_unlock(&queue->lock);
    return found;
}

static void work(void *context, uint32_t thread_index) {
    Queue *const queue = context;
    Buffer *const scratch = &queue->solver->thread_states[thread_index].scratch;
    Fault fault;
    for (Share share; take_share(queue, &share);) {
        const size_t stopped_at =
            solve_whole_grids(queue->engine, scratch, queue->grids, share.first, share.end, &fault);
        const bool solved = share.end > share.first ? stopped_at == share.end
                                                    : solve_part(queue, scratch, &share, &fault);
        if (!solved) {
            pthread_mutex_lock(&queue->lock);
            if (stopped_at < queue->end) {
                queue->end = stopped_at;
                *queue->fault = fault;
            }
            pthread_mutex_unlock(&queue->lock);
        }
    }
}

/* Returns `count`, or the index of the grid that failed. `cells` only decides whether threads are
 * used, so the caller may stop counting at `threads_from`. */
static size_t solve_grids(tetro_solver *solver, const Engine *engine, const Grids *grids,
                          size_t count, uint64_t cells, Fault *fault) {
    if (solver->threads == 1 || cells < solver->tuning.threads_from) {
        return solve_whole_grids(engine, &solver->thread_states[0].scratch, grids, 0, count, fault);
    }
    Queue queue = {solver, engine, grids, PTHREAD_MUTEX_INITIALIZER, .end = count, .fault = fault};
    helpers_start(solver, work, &queue);
    work(&queue, 0);
    helpers_join(solver);
    pthread_mutex_destroy(&queue.lock);
    if (queue.end < count && fault->status == TETRO_BAD_DATA) {
        /* Any part may have failed first. Find the first bad cell, so the error never varies. */
        const Grid grid = grid_at(grids, queue.end);
        grid_check_cells(&grid, origin_of(grids, queue.end), fault);
    }
    return queue.end;
}

/* ---- The calls ---- */

#define NULL_POINTER "a grid or result pointer is null"

tetro_status tetro_solve_grids(tetro_solver *solver, const tetro_grid *grids, size_t count,
                               tetro_result *results) {
    if (!solver || (count > 0 && (!grids || !results))) {
        return solver_refuse_argument(solver, NULL_POINTER);
    }
    solver_begin(solver);
    Fault fault;
    size_t valid = 0;
    uint64_t cells = 0;
    for (; valid < count && check_view(&grids[valid], 1, 0, &fault); valid++) {
        cells = MIN(cells, solver->tuning.threads_from) + cell_count(&grids[valid]);
    }
    const size_t solved =
        solve_grids(solver, &solver->engine, &(Grids){.views = grids, .results = results}, valid,
                    cells, &fault);
    return solved == count ? TETRO_OK : solver_fail(solver, &fault, solved + 1);
}

tetro_status tetro_solve_grid(tetro_solver *solver, const tetro_grid *grid, tetro_result *result) {
    return tetro_solve_grids(solver, grid, 1, result);
}

tetro_status tetro_solve_stack(tetro_solver *solver, const tetro_grid *first, size_t count,
                               int64_t stride, int64_t *sums) {
    if (!solver || (count > 0 && (!first || !sums))) {
        return solver_refuse_argument(solver, NULL_POINTER);
    }
    solver_begin(solver);
    Fault fault;
    size_t solved = 0;
    if (count > 0 && check_view(first, count, stride, &fault)) {
        const Engine engine = {solver->engine.kind, solver->engine.routines, .find_place = false};
        /* Capping both factors keeps their product from overflowing. */
        const uint64_t enough = MAX(solver->tuning.threads_from, 1);
        const uint64_t cells = MIN(count, enough) * MIN(cell_count(first), enough);
        solved = solve_grids(solver, &engine, &(Grids){first, .stride = stride, .sums = sums},
                             count, cells, &fault);
    }
    return solved == count ? TETRO_OK : solver_fail(solver, &fault, solved + 1);
}

tetro_status tetro_solve_orientations(tetro_solver *solver, const tetro_grid *grid,
                                      tetro_result results[TETRO_ORIENTATIONS]) {
    if (!solver || !grid || !results) {
        return solver_refuse_argument(solver, NULL_POINTER);
    }
    solver_begin(solver);
    Fault fault;
    const Grid cells = grid_of_view(grid);
    if (!check_view(grid, 1, 0, &fault) || !grid_check_cells(&cells, (Origin){0}, &fault)) {
        return solver_fail(solver, &fault, 1);
    }
    const tetro_status status =
        solve_each_orientation(&solver->thread_states[0].scratch, &cells, results);
    return status == TETRO_OK ? TETRO_OK : solver_fail_with(solver, status, 1);
}
