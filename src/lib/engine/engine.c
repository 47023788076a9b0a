/* Chooses how a band is solved: by a reference engine, in lanes, or in tiles. */
#include "lib/engine/engine.h"

#include "lib/engine/lanes.h"
#include "lib/engine/reference.h"

static tetro_status copy_plainly(Buffer *scratch, const Grid *grid, PlainGrid *plain) {
    const uint64_t size = grid->rows * grid->cols * sizeof(int32_t);
    if (size != (size_t)size || !buffer_reserve(scratch, (size_t)size)) {
        return TETRO_NO_MEMORY;
    }
    int32_t *const cells = scratch->data;
    for (size_t row = 0; row < grid->rows; row++) {
        if (!grid_read_row(grid, row, cells + row * grid->cols)) {
            return TETRO_BAD_DATA;
        }
    }
    *plain = (PlainGrid){cells, (int64_t)grid->rows, (int64_t)grid->cols};
    return TETRO_OK;
}

tetro_status solve_each_orientation(Buffer *scratch, const Grid *grid,
                                    tetro_result results[ORIENTATION_COUNT]) {
    PlainGrid plain;
    const tetro_status status = copy_plainly(scratch, grid, &plain);
    for (size_t index = 0; index < ORIENTATION_COUNT && status == TETRO_OK; index++) {
        const Orientation *const piece = named_orientation(index);
        Shape shape;
        for (size_t i = 0; i < 4; i++) {
            shape.points[i] = (Point){piece->rows[i], piece->cols[i]};
        }
        const Candidate best = transform_solve_shape(&plain, &shape, (Candidate){.sum = INT64_MIN});
        const Placement placement = placement_from_cells(best.sum, best.cells);
        results[index] = best.sum == INT64_MIN ? (tetro_result){0} : placement_result(&placement);
    }
    return status;
}

static tetro_status solve_by_reference(tetro_engine kind, Buffer *scratch, const Grid *grid,
                                       Placement *best) {
    PlainGrid plain;
    const tetro_status status = copy_plainly(scratch, grid, &plain);
    if (status != TETRO_OK) {
        return status;
    }
    const Candidate winner = kind == TETRO_ENGINE_DFS ? dfs_solve(&plain) : transform_solve(&plain);
    *best = placement_from_cells(winner.sum, winner.cells);
    return TETRO_OK;
}

/* A tall grid of few columns would leave most of a tile's lanes idle, so it is solved in lanes.
 * That covers only the band's body, so a small tile then covers the seam with the rows above. */
static tetro_status solve_by_vectors(const Engine *engine, Buffer *scratch, const Band *band,
                                     Placement *best) {
    Band best_rows = {0};
    uint64_t first_row = 0;
    if (!find_best_rows(engine, scratch, &band->body, &best->sum, &best_rows.body, &first_row)) {
        return solve_in_tiles(engine, scratch, band, best);
    }
    tetro_status status = TETRO_OK;
    if (engine->find_place) {
        status = solve_in_tiles(engine, scratch, &best_rows, best);
        best->row += (uint32_t)(first_row + band_rows(band) - band->body.rows);
    }
    if (band->above && status == TETRO_OK) {
        Band seam = *band;
        seam.body.rows = OVERLAP;
        Placement rival = NO_PLACEMENT;
        status = solve_in_tiles(engine, scratch, &seam, &rival);
        if (placement_beats(&rival, best)) {
            *best = rival;
        }
    }
    return status;
}

tetro_status engine_solve(const Engine *engine, Buffer *scratch, const Band *band,
                          Placement *best) {
    *best = NO_PLACEMENT;
    if (band_rows(band) * band->body.cols < 4) {
        return TETRO_OK;
    }
    return engine->kind == TETRO_ENGINE_SIMD
               ? solve_by_vectors(engine, scratch, band, best)
               : solve_by_reference(engine->kind, scratch, &band->body, best);
}
