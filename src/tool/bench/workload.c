#include "tool/bench/workload.h"

#include "lib/core/text.h"
#include "tool/gen/generator.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    uint32_t least_side;
    uint32_t greatest_side;
    Range cells;
    size_t count;
    size_t distinct; /* the rest are copies, since the reference engine is slow */
    bool as_arrays;
} Design;

/* The large grids are more than most caches hold, as a real batch is. */
static const Design designs[WORKLOAD_COUNT] = {
    [LARGE_GRIDS] = {500, 500, {1, 1000}, 64, 7, true},
    [TINY_GRIDS] = {4, 4, {1, 1000}, 150000, 50000, true},
    [SIGNED_GRIDS] = {500, 500, {-1000, 1000}, 12, 3, false},
    [LONG_GRIDS] = {500, 500, {INT32_MIN, INT32_MAX}, 6, 3, false},
    [MIXED_GRIDS] = {4, 10, {1, 1000}, 50000, 25000, false},
};

typedef struct {
    const Design *design;
    Random random;
    tetro_solver *reference;
    int32_t *cells; /* one grid's */
} Maker;

uint32_t workload_side(WorkloadId id) {
    return designs[id].least_side == designs[id].greatest_side ? designs[id].least_side : 0;
}

static uint32_t pick_side(Maker *maker) {
    const uint32_t choices = maker->design->greatest_side - maker->design->least_side + 1;
    return maker->design->least_side + (uint32_t)random_below(&maker->random, choices);
}

static tetro_status make_grid(Workload *workload, size_t index, Maker *maker) {
    const uint32_t rows = pick_side(maker);
    const uint32_t cols = pick_side(maker);
    const size_t area = (size_t)rows * cols;
    const Recipe recipe = {FAMILY_UNIFORM, rows, cols, maker->design->cells};
    Generator generator = generator_start(&recipe, &maker->random, 0);
    char *text = workload->text + workload->text_size;
    text = format_row(text, (const int32_t[]){(int32_t)rows, (int32_t)cols}, 2);
    for (size_t row = 0; row < rows; row++) {
        generator_next_row(&generator, maker->cells + row * cols);
        text = format_row(text, maker->cells + row * cols, cols);
    }
    workload->text_size = (size_t)(text - workload->text);
    for (size_t i = 0; workload->cells && i < area; i++) {
        workload->cells[index * area + i] = (int16_t)maker->cells[i];
    }
    const tetro_grid grid = tetro_dense_grid(maker->cells, TETRO_INT32, rows, cols);
    tetro_result result = {0};
    const tetro_status status = tetro_solve_grid(maker->reference, &grid, &result);
    workload->sums[index] = result.sum;
    return status;
}

static void copy_grid(Workload *workload, size_t index, size_t original) {
    const size_t start = workload->text_starts[original];
    const size_t size = workload->text_starts[original + 1] - start;
    memcpy(workload->text + workload->text_size, workload->text + start, size);
    workload->text_size += size;
    workload->sums[index] = workload->sums[original];
    if (workload->cells) {
        const size_t area = (size_t)workload->side * workload->side;
        memcpy(workload->cells + index * area, workload->cells + original * area,
               area * sizeof(int16_t));
    }
}

static size_t longest_cell(Range cells) {
    char text[INTEGER_TEXT_MAX];
    const size_t least = (size_t)(format_integer(text, cells.least) - text);
    const size_t greatest = (size_t)(format_integer(text, cells.greatest) - text);
    return MAX(least, greatest);
}

static bool allocate(Workload *workload, const Design *design, size_t area) {
    const size_t count = design->count;
    const size_t numbers = count * (area + 2); /* two are each grid's header */
    workload->count = count;
    workload->sums = calloc(count, sizeof(int64_t));
    workload->found = calloc(count, sizeof(int64_t));
    workload->text = malloc(numbers * (longest_cell(design->cells) + 1) + INTEGER_TEXT_MAX);
    workload->text_starts = calloc(count + 1, sizeof(size_t));
    if (design->as_arrays) {
        workload->cells = malloc(count * area * sizeof(int16_t));
        workload->grids = malloc(count * sizeof(tetro_grid));
        workload->results = malloc(count * sizeof(tetro_result));
    }
    return workload->sums && workload->found && workload->text && workload->text_starts &&
           (!design->as_arrays || (workload->cells && workload->grids && workload->results));
}

tetro_status workload_make(Workload *workload, WorkloadId id) {
    const Design *const design = &designs[id];
    const uint32_t side = design->greatest_side;
    const size_t area = (size_t)side * side;
    *workload = (Workload){.side = workload_side(id)};
    Maker maker = {design, {side}, .cells = malloc(area * sizeof(int32_t))};
    const tetro_options reference = {.engine = TETRO_ENGINE_TRANSFORM};
    tetro_status status = maker.cells && allocate(workload, design, area)
                              ? tetro_solver_new(&reference, &maker.reference)
                              : TETRO_NO_MEMORY;
    for (size_t index = 0; status == TETRO_OK && index < design->count; index++) {
        if (index < design->distinct) {
            status = make_grid(workload, index, &maker);
        } else {
            copy_grid(workload, index, index - design->distinct);
        }
        workload->text_starts[index + 1] = workload->text_size;
        if (workload->grids) {
            workload->grids[index] =
                tetro_dense_grid(workload->cells + index * area, TETRO_INT16, side, side);
        }
    }
    tetro_solver_free(maker.reference);
    free(maker.cells);
    return status;
}

void workload_free(Workload *workload) {
    free(workload->cells);
    free(workload->grids);
    free(workload->sums);
    free(workload->results);
    free(workload->found);
    free(workload->text);
    free(workload->text_starts);
}
