#include "tool/measure/workload.h"

#include "lib/core/text.h"
#include "lib/engine/reference.h"
#include "tool/testing/generator.h"

#include <stdlib.h>

static void make_grid(Workload *workload, size_t index, Random *random, int32_t *cells) {
    const uint32_t side = workload->side;
    const size_t area = (size_t)side * side;
    Generator generator =
        generator_start(&(Recipe){FAMILY_UNIFORM, side, side, {1, 1000}}, random, 0);
    char *text = workload->text + workload->text_size;
    text = format_row(text, (const int32_t[]){(int32_t)side, (int32_t)side}, 2);
    for (size_t row = 0; row < side; row++) {
        generator_next_row(&generator, cells + row * side);
        text = format_row(text, cells + row * side, side);
    }
    for (size_t i = 0; i < area; i++) {
        workload->cells[index * area + i] = (int16_t)cells[i];
    }
    workload->text_size = (size_t)(text - workload->text);
    workload->text_starts[index + 1] = workload->text_size;
    workload->grids[index] =
        tetro_dense_grid(workload->cells + index * area, TETRO_INT16, side, side);
    workload->sums[index] = transform_solve(&(PlainGrid){cells, side, side}).sum;
}

bool workload_make(Workload *workload, uint32_t side, size_t count) {
    enum { NUMBER_BYTES = sizeof "1000" };
    const size_t area = (size_t)side * side;
    *workload = (Workload){
        .side = side,
        .count = count,
        .cells = malloc(count * area * sizeof(int16_t)),
        .grids = malloc(count * sizeof(tetro_grid)),
        .sums = malloc(count * sizeof(int64_t)),
        .results = malloc(count * sizeof(tetro_result)),
        .text = malloc(count * (area + 2) * NUMBER_BYTES + INTEGER_TEXT_MAX),
        .text_starts = calloc(count + 1, sizeof(size_t)),
    };
    int32_t *const cells = malloc(area * sizeof *cells);
    const bool allocated = cells && workload->cells && workload->grids && workload->sums &&
                           workload->results && workload->text && workload->text_starts;
    Random random = {side};
    for (size_t index = 0; allocated && index < count; index++) {
        make_grid(workload, index, &random, cells);
    }
    free(cells);
    return allocated;
}

void workload_free(Workload *workload) {
    free(workload->cells);
    free(workload->grids);
    free(workload->sums);
    free(workload->results);
    free(workload->text);
    free(workload->text_starts);
}
