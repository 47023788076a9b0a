#include "engine/engine.h"

#include "engine/reference.h"

static tetro_status solve_by_reference(tetro_engine kind, Buffer *scratch, const tetro_grid *grid,
                                       Placement *best) {
    if (!buffer_reserve(scratch, grid->rows * grid->cols * sizeof(int32_t))) {
        return TETRO_NO_MEMORY;
    }
    int32_t *const cells = scratch->data;
    for (uint64_t row = 0; row < grid->rows; row++) {
        if (!grid_read_row(grid, row, 0, grid->cols, cells + row * grid->cols)) {
            return TETRO_BAD_DATA;
        }
    }
    const PlainGrid plain = {cells, (int64_t)grid->rows, (int64_t)grid->cols};
    const Candidate winner = kind == TETRO_ENGINE_DFS ? dfs_solve(&plain) : transform_solve(&plain);
    *best = placement_from_cells(winner.sum, winner.cells);
    return TETRO_OK;
}

tetro_status engine_solve(const Engine *engine, Buffer *scratch, const Band *band,
                          Placement *best) {
    *best = NO_PLACEMENT;
    if (band_rows(band) * band->body.cols < 4) {
        return TETRO_OK;
    }
    return engine->kind == TETRO_ENGINE_SIMD
               ? solve_in_tiles(engine, scratch, band, best)
               : solve_by_reference(engine->kind, scratch, &band->body, best);
}
