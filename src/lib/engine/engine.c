/* Chooses how a band is solved: by a reference engine, in lanes, or in tiles. */
#include "lib/engine/engine.h"

#include "lib/core/cell.h"
#include "lib/engine/reference.h"

/* The reference engines take only dense 32-bit cells. */
static tetro_status copy_plainly(Buffer *scratch, const Grid *grid, PlainGrid *plain) {
    const uint64_t size = grid->rows * grid->cols * sizeof(int32_t);
    if (size != (size_t)size || !buffer_reserve(scratch, (size_t)size)) {
        return TETRO_NO_MEMORY;
    }
    int32_t *cells = scratch->data;
    uint32_t invalid = 0;
    for (size_t row = 0; row < grid->rows; row++) {
        for (size_t col = 0; col < grid->cols; col++) {
            *cells++ = read_cell(cell_address(grid, row, col), grid->format, &invalid);
        }
    }
    *plain = (PlainGrid){scratch->data, (int64_t)grid->rows, (int64_t)grid->cols};
    return invalid ? TETRO_BAD_DATA : TETRO_OK;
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
 * That covers only the band's body, so a small tile then covers the placements that reach into the
 * rows above. */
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
        Band top = *band;
        top.body.rows = OVERLAP;
        Placement rival = NO_PLACEMENT;
        status = solve_in_tiles(engine, scratch, &top, &rival);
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

/* The engines say only that some cell is bad. This finds the first, and names it. Returns false. */
COLD static bool explain_failure(tetro_status status, const Band *band, Origin origin,
                                 Fault *fault) {
    fault_of(fault, status);
    if (status == TETRO_BAD_DATA &&
        (!band->above || grid_check_cells(band->above, origin, fault))) {
        origin.first_row += band_rows(band) - band->body.rows;
        grid_check_cells(&band->body, origin, fault);
    }
    return false;
}

bool solve_band(const Engine *engine, Buffer *scratch, const Band *band, Origin origin,
                Placement *best, Fault *fault) {
    const tetro_status status = engine_solve(engine, scratch, band, best);
    best->row += (uint32_t)origin.first_row;
    return status == TETRO_OK || explain_failure(status, band, origin, fault);
}

size_t solve_stack(const Engine *engine, Buffer *scratch, const Stack *stack, Origin origin,
                   Results results, Fault *fault) {
    size_t index = solve_stack_in_lanes(engine, scratch, stack, results);
    for (origin.stack_index += index; index < stack->count; index++, origin.stack_index++) {
        Placement best;
        if (!solve_band(engine, scratch, &(Band){NULL, stack_grid(stack, index)}, origin, &best,
                        fault)) {
            break;
        }
        results.sums[index] = best.sum;
        if (engine->find_place) {
            results.spots[index] = spot_of(&best);
        }
    }
    return index;
}
