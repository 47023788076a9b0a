/* Small grids, one a lane. A cell's neighbours are then other vectors, so there are no shifts,
 * masks or half-empty strips. A template, with the parameters of walk_template.h. */

#ifndef LIB_SIMD_LANES_TEMPLATE_H
#define LIB_SIMD_LANES_TEMPLATE_H

/* A column of the grids, or of the zeros beside them. */
typedef struct {
    const uint8_t *at;
    size_t step;
} Column;

ALWAYS_INLINE Column column_at(const Lanes *lanes, size_t col, size_t first_lane,
                               size_t cell_size) {
    static const uint64_t zeros[BLOCK_BYTES / sizeof(uint64_t)];
    const size_t position = U16_LANES * cell_size;
    if (col >= lanes->cols) {
        return (Column){(const uint8_t *)zeros, 0};
    }
    return (Column){(const uint8_t *)lanes->cells + col * position + first_lane * cell_size,
                    lanes->cols * position};
}

#endif

ALWAYS_INLINE Vec NAME(take_cell)(Column *column) {
    const Vec cell = LANE(load)(column->at);
    column->at += column->step;
    return cell;
}

NEVER_INLINE static Vec NAME(walk_lanes)(const Lanes *lanes, size_t first_lane) {
    Vec best = vec_zero();
    for (size_t col = 0; col < lanes->cols; col++) {
        Column left = column_at(lanes, col - 1, first_lane, sizeof(Cell));
        Column centre = column_at(lanes, col, first_lane, sizeof(Cell));
        Column right = column_at(lanes, col + 1, first_lane, sizeof(Cell));
        Column far = column_at(lanes, col + 2, first_lane, sizeof(Cell));
        Walk walk = {0};
        for (size_t row = lanes->rows; row > 0; row--) {
            const Neighbours cells = {NAME(take_cell)(&left), NAME(take_cell)(&centre),
                                      NAME(take_cell)(&right), NAME(take_cell)(&far)};
            best = NAME(step)(&walk, cells, best);
        }
        best = NAME(step_into_padding)(&walk, best);
    }
    return best;
}

static void NAME(lane_sums)(const Lanes *lanes, int64_t sums[MOST_LANES]) {
    Number found[U16_LANES];
    for (size_t lane = 0; lane < U16_LANES; lane += LANES) {
        LANE(store)(found + lane, NAME(walk_lanes)(lanes, lane));
    }
    for (size_t lane = 0; lane < U16_LANES; lane++) {
        sums[lane] = (int64_t)found[lane];
    }
}

/* A mask of the lanes whose side is at least `length`. */
ALWAYS_INLINE Vec NAME(reaches)(Vec sides, size_t length) {
    return LANE(equal)(LANE(max)(sides, LANE(splat)(length)), sides);
}

/* Tries every placement. Earlier ones get larger ranks, so the largest rank with the sum wins. */
NEVER_INLINE static Vec NAME(rank_lanes)(const Lanes *lanes, size_t first_lane, Vec sums,
                                         Vec heights, Vec widths) {
    const ptrdiff_t cols = (ptrdiff_t)lanes->cols;
    const Vec rank_step = LANE(splat)(ORIENTATION_COUNT * lanes->cols);
    Vec best = vec_zero();
    for (size_t index = 0; index < ORIENTATION_COUNT; index++) {
        const Orientation *const piece = &orientations[index];
        const size_t height = (size_t)piece->rows[3] + 1;
        ptrdiff_t offsets[4];
        for (size_t i = 0; i < 4; i++) {
            offsets[i] = (piece->rows[i] * cols + piece->cols[i]) * U16_LANES;
        }
        for (ptrdiff_t col = -piece->leftmost;
             col + piece->rightmost < cols && height <= lanes->rows; col++) {
            const Vec wide_enough = NAME(reaches)(widths, (size_t)(col + piece->rightmost) + 1);
            size_t cell = (lanes->rows - height) * lanes->cols + (size_t)col;
            Vec rank = LANE(splat)(HIGHEST_RANK - (cell * ORIENTATION_COUNT + index));
            Vec bottom = LANE(splat)(lanes->rows);
            for (size_t row = lanes->rows - height + 1; row > 0; row--, cell -= lanes->cols) {
                const Cell *const at = (const Cell *)lanes->cells + cell * U16_LANES + first_lane;
                const Vec sum =
                    LANE(add)(LANE(add)(LANE(load)(at), LANE(load)(at + offsets[1])),
                              LANE(add)(LANE(load)(at + offsets[2]), LANE(load)(at + offsets[3])));
                const Vec fits =
                    vec_and(wide_enough, LANE(equal)(LANE(max)(heights, bottom), heights));
                best = LANE(max)(best, vec_and(vec_and(LANE(equal)(sum, sums), fits), rank));
                rank = LANE(add)(rank, rank_step);
                bottom = LANE(subtract)(bottom, LANE(splat)(1));
            }
        }
    }
    return best;
}

static void NAME(lane_places)(const Lanes *lanes, const int64_t sums[MOST_LANES],
                              Spot spots[MOST_LANES]) {
    Number numbers[4][U16_LANES];
    for (size_t lane = 0; lane < U16_LANES; lane++) {
        numbers[0][lane] = (Number)sums[lane];
        numbers[1][lane] = lanes->heights[lane];
        numbers[2][lane] = lanes->widths[lane];
    }
    for (size_t lane = 0; lane < U16_LANES; lane += LANES) {
        LANE(store)
        (numbers[3] + lane,
         NAME(rank_lanes)(lanes, lane, LANE(load)(numbers[0] + lane), LANE(load)(numbers[1] + lane),
                          LANE(load)(numbers[2] + lane)));
    }
    const uint32_t cols = (uint32_t)lanes->cols;
    for (size_t lane = 0; lane < U16_LANES; lane++) {
        const uint32_t order = HIGHEST_RANK - (uint32_t)numbers[3][lane];
        const uint32_t cell = order / ORIENTATION_COUNT;
        spots[lane] = (Spot){cell / cols, cell % cols, order % ORIENTATION_COUNT};
    }
}
