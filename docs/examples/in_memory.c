/* Solves grids that are already in memory.
 *
 *     cc in_memory.c $(pkg-config --cflags --libs tetro)
 */
#include <inttypes.h>
#include <stdio.h>
#include <tetro.h>

int main(void) {
    static const int16_t cells[5][5] = {
        {1, 2, 3, 4, 5}, {5, 4, 3, 2, 1}, {2, 3, 4, 5, 6}, {6, 5, 4, 3, 2}, {1, 2, 1, 2, 1}};

    /* A grid is a view. The second keeps the first one's row stride, so nothing is copied. */
    tetro_grid grids[2];
    grids[0] = grids[1] = tetro_dense_grid(cells, TETRO_INT16, 5, 5);
    grids[1].data = &cells[0][3];
    grids[1].cols = 2;

    tetro_options options = TETRO_OPTIONS_INIT;
    options.flags = TETRO_FIND_PLACE;
    tetro_solver *solver = NULL;
    tetro_status status = tetro_solver_new(&options, &solver);
    if (status != TETRO_OK) {
        fprintf(stderr, "%s\n", tetro_status_text(status));
        return 1;
    }

    tetro_result results[2];
    status = tetro_solve_grids(solver, grids, 2, results);
    if (status == TETRO_OK) {
        printf("the whole grid: %" PRId64 ", piece %c at", results[0].sum, results[0].piece);
        for (size_t i = 0; i < 4; i++) {
            printf(" (%" PRIu32 ",%" PRIu32 ")", results[0].cells[i].row, results[0].cells[i].col);
        }
        printf("\nits last two columns: %" PRId64 "\n", results[1].sum);
    } else {
        fprintf(stderr, "%s\n", tetro_solver_error(solver)->message);
    }
    tetro_solver_free(solver);
    return status != TETRO_OK;
}
