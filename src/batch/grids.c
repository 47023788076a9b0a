/* Grids in the caller's memory. Threads share out runs of small grids, and parts of large ones. */
#include "batch/crew.h"

static bool refuse(Fault *fault, const char *message) {
    fault_at(fault, 0, 0, "%s", message);
    fault->status = TETRO_BAD_ARGUMENT;
    return false;
}

/* Grows `*extent`, the bytes that one item spans, to those that `count` items span. Returns false
 * if they overlap. */
static bool spread(uint64_t *extent, int64_t stride, uint64_t count) {
    const uint64_t step = stride < 0 ? -(uint64_t)stride : (uint64_t)stride;
    const bool apart = count == 1 || step >= *extent;
    *extent += step * (count - 1);
    return apart;
}

/* Catches strides that were forgotten, or given in cells, which would give a wrong sum. */
static bool cells_lie_apart(const tetro_grid *grid) {
    uint64_t by_rows = type_size(grid->type);
    uint64_t by_cols = by_rows;
    return (spread(&by_rows, grid->col_stride, grid->cols) &&
            spread(&by_rows, grid->row_stride, grid->rows)) ||
           (spread(&by_cols, grid->row_stride, grid->rows) &&
            spread(&by_cols, grid->col_stride, grid->cols));
}

static bool check_grid(const tetro_grid *grid, Fault *fault) {
    if (grid->type < TETRO_INT8 || grid->type > TETRO_UINT64) {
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
    return grid->flags & TETRO_GRID_OVERLAPPING || cells_lie_apart(grid) ||
           refuse(fault, "the cells overlap; give strides in bytes, or set TETRO_GRID_OVERLAPPING");
}

typedef struct {
    tetro_solver *solver;
    const tetro_grid *grids;
    tetro_result *results;

    pthread_mutex_t lock; /* over what follows, and the results of grids that are solved in parts */
    size_t next_grid;
    uint64_t next_start; /* of that grid's next part */
    size_t end;          /* the first bad grid, or the count */
    Fault *fault;        /* of that grid */
} Queue;

/* Whole grids from `first` to `end`, or if those are equal, a part of grid `first`. */
typedef struct {
    size_t first;
    size_t end;
    tetro_grid part;
    tetro_cell corner;
} Job;

static uint64_t cell_count(const tetro_grid *grid) {
    return grid->rows * grid->cols;
}

/* Cuts across the longer side, which has the fewest cells to overlap. */
static void take_part(Queue *queue, Job *job) {
    const tetro_grid *const grid = &queue->grids[queue->next_grid];
    const bool tall = grid->rows >= grid->cols;
    const uint64_t side = tall ? grid->rows : grid->cols;
    const uint64_t across = tall ? grid->cols : grid->rows;
    const uint64_t start = queue->next_start;
    const uint64_t wanted = MAX(queue->solver->tuning.cells_per_job / across, TILE_ROWS);
    const uint64_t length = MIN(wanted, side - start);

    job->corner = tall ? (tetro_cell){(uint32_t)start, 0} : (tetro_cell){0, (uint32_t)start};
    job->part = *grid;
    job->part.data = cell_address(grid, job->corner.row, job->corner.col);
    *(tall ? &job->part.rows : &job->part.cols) = length;
    if (start == 0) {
        queue->results[queue->next_grid] = (tetro_result){.sum = INT64_MIN};
    }
    queue->next_start = start + length < side ? start + length - OVERLAP : 0;
    queue->next_grid += queue->next_start == 0;
}

static bool take_job(Queue *queue, Job *job) {
    const uint64_t wanted = queue->solver->tuning.cells_per_job;
    pthread_mutex_lock(&queue->lock);
    const bool found = queue->next_grid < queue->end;
    *job = (Job){.first = queue->next_grid, .end = queue->next_grid};
    for (uint64_t cells = 0; job->end < queue->end; job->end++) {
        cells += cell_count(&queue->grids[job->end]);
        if (cells > wanted) {
            break;
        }
    }
    if (found && job->end == job->first) {
        take_part(queue, job);
    } else {
        queue->next_grid = job->end;
    }
    pthread_mutex_unlock(&queue->lock);
    return found;
}

/* Returns `end`, or the grid that failed. */
static size_t solve_whole_grids(const tetro_solver *solver, Worker *worker, const tetro_grid *grids,
                                size_t first, size_t end, tetro_result *results, Fault *fault) {
    for (size_t index = first; index < end; index++) {
        Placement best;
        if (!solve_band(solver, worker, &(Band){NULL, grids[index]}, 0, &best, fault)) {
            return index;
        }
        set_result(solver, &best, &results[index]);
    }
    return end;
}

static bool solve_part(Queue *queue, Worker *worker, const Job *job, Fault *fault) {
    Placement best;
    if (!solve_band(queue->solver, worker, &(Band){NULL, job->part}, job->corner.row, &best,
                    fault)) {
        return false;
    }
    best.col += job->corner.col;
    pthread_mutex_lock(&queue->lock);
    tetro_result *const result = &queue->results[job->first];
    const Placement leader = placement_from_cells(result->sum, result->cells);
    if (placement_beats(&best, &leader)) {
        set_result(queue->solver, &best, result);
    }
    pthread_mutex_unlock(&queue->lock);
    return true;
}

static void work(void *context, uint32_t worker_index) {
    Queue *const queue = context;
    Worker *const worker = &queue->solver->workers[worker_index];
    Fault fault;
    for (Job job; take_job(queue, &job);) {
        const size_t stopped_at = solve_whole_grids(queue->solver, worker, queue->grids, job.first,
                                                    job.end, queue->results, &fault);
        if (job.end > job.first ? stopped_at < job.end : !solve_part(queue, worker, &job, &fault)) {
            pthread_mutex_lock(&queue->lock);
            if (stopped_at < queue->end) {
                queue->end = stopped_at;
                *queue->fault = fault;
            }
            pthread_mutex_unlock(&queue->lock);
        }
    }
}

static size_t solve_on_threads(tetro_solver *solver, const tetro_grid *grids, size_t count,
                               tetro_result *results, Fault *fault) {
    Queue queue = {solver, grids, results, PTHREAD_MUTEX_INITIALIZER, .end = count, .fault = fault};
    const uint32_t helpers = crew_start(solver, work, &queue);
    work(&queue, 0);
    crew_join(solver, helpers);
    pthread_mutex_destroy(&queue.lock);
    if (queue.end < count && fault->status == TETRO_BAD_DATA) {
        /* Which part failed first is chance; which cell comes first is not. */
        grid_check_cells(&grids[queue.end], 0, fault);
    }
    return queue.end;
}

tetro_status tetro_solve_grids(tetro_solver *solver, const tetro_grid *grids, size_t count,
                               tetro_result *results) {
    if (!solver || (count > 0 && (!grids || !results))) {
        return solver_refuse_argument(solver, "a grid or result pointer is null");
    }
    solver_begin(solver);
    Fault fault;
    size_t valid = 0;
    uint64_t cells = 0;
    for (; valid < count && check_grid(&grids[valid], &fault); valid++) {
        cells = MIN(cells, solver->tuning.threads_from) + cell_count(&grids[valid]);
    }
    const size_t solved =
        solver->threads > 1 && cells >= solver->tuning.threads_from
            ? solve_on_threads(solver, grids, valid, results, &fault)
            : solve_whole_grids(solver, &solver->workers[0], grids, 0, valid, results, &fault);
    return solved == count ? TETRO_OK : solver_fail(solver, &fault, solved + 1);
}

tetro_status tetro_solve_grid(tetro_solver *solver, const tetro_grid *grid, tetro_result *result) {
    return tetro_solve_grids(solver, grid, 1, result);
}
