/* One 500x500 grid in memory: the baseline's sums against the library, alternately.
 * Prints the seconds of each round: for the baseline, for the kernel on the same padded cells, and
 * for tetro_solve_grid on a plain array of them, whose bounds it must also check. */
#include "baseline_sums.h"
#include "lib/core/clock.h"
#include "lib/engine/engine.h"
#include "tool/gen/generator.h"

#include <stdio.h>

enum { SIDE = 500, ROUNDS = 1001 };

int main(void) {
    static struct {
        uint8_t slack[BUFFER_SLACK];
        PaddedGrid grid;
    } memory;
    PaddedGrid *const padded = &memory.grid;
    Random random = {1};
    static int16_t cells[SIDE][SIDE];
    const tetro_grid grid = tetro_dense_grid(cells, TETRO_INT16, SIDE, SIDE);
    Band band = {.body = dense_grid(padded->cells, NARROW_CELLS, SIDE, SIDE)};
    band.body.row_stride = sizeof padded->cells[0];
    const Engine engine = {.routines = routines_for(TETRO_ISA_AUTO)};
    Buffer scratch = {0};
    tetro_solver *solver = NULL;
    bool agree = tetro_solver_new(NULL, &solver) == TETRO_OK;
    for (size_t round = 0; round < ROUNDS && agree; round++) {
        for (size_t i = 0; round % 50 == 0 && i < (size_t)SIDE * SIDE; i++) {
            padded->cells[i / SIDE][i % SIDE] = cells[i / SIDE][i % SIDE] =
                (int16_t)(1 + random_below(&random, 1000));
        }
        tetro_result result;
        const double start = seconds_now();
        const int32_t sum = baseline_sums(padded, SIDE, SIDE);
        const double kernel_start = seconds_now();
        Placement best;
        agree = engine_solve(&engine, &scratch, &band, &best) == TETRO_OK && best.sum == sum;
        const double call_start = seconds_now();
        agree &= tetro_solve_grid(solver, &grid, &result) == TETRO_OK && result.sum == sum;
        printf("%.9f %.9f %.9f\n", kernel_start - start, call_start - kernel_start,
               seconds_now() - call_start);
    }
    buffer_free(&scratch);
    tetro_solver_free(solver);
    return !agree;
}
