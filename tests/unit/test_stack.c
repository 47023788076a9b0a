/* Solves many grids at once, in every type and memory order, and compares lanes, tiles and threads
 * with the reference engines. */
#include "support.h"

#include "isas.h"

#include <inttypes.h>

#define ANY(array) (&(array)[draw_size(0, COUNT_OF(array) - 1)])

enum { MOST_GRIDS = 100 };

typedef struct {
    const char *name; /* as in .npy */
    int32_t type;     /* a tetro_type */
    int32_t least;
    int32_t greatest;
} Type;

enum { I2, U2, I4, U4, I8, U8, F4, F8 };
static const Type types[] = {[I2] = {"i2", TETRO_INT16, INT16_MIN, INT16_MAX},
                             [U2] = {"u2", TETRO_UINT16, 0, UINT16_MAX},
                             [I4] = {"i4", TETRO_INT32, INT32_MIN, INT32_MAX},
                             [U4] = {"u4", TETRO_UINT32, 0, INT32_MAX},
                             [I8] = {"i8", TETRO_INT64, INT32_MIN, INT32_MAX},
                             [U8] = {"u8", TETRO_UINT64, 0, INT32_MAX},
                             [F4] = {"f4", TETRO_FLOAT32, -(1 << 24), 1 << 24},
                             [F8] = {"f8", TETRO_FLOAT64, INT32_MIN, INT32_MAX},
                             {"i1", TETRO_INT8, INT8_MIN, INT8_MAX},
                             {"u1", TETRO_UINT8, 0, UINT8_MAX},
                             {"b1", TETRO_BOOL, 0, 1}};

/* One cell in `rarity` is `rare`. All are then clamped to their type. */
typedef struct {
    const char *name;
    int32_t least;
    int32_t greatest;
    int32_t rare;
    int32_t rarity;
} Fill;

enum { TIES, SPARSE_TIES };
static const Fill fills[] = {
    [TIES] = {"ties", 0, 1, 0, 2},
    [SPARSE_TIES] = {"sparse ties", 7, 7, 8, 400},
    {"the judge's", 1, 1000, 1000, 50},
    {"negative", -3, -1, -1, 50},
    {"signed", -1000, 1000, 0, 50},
    {"one negative among small", 0, 9, -1, 200},
    {"one large among small", 0, 9, INT32_MAX, 200},
    {"the largest spread for 16 bits", 0, 0, NARROW_MAX, 2},
    {"just past 16 bits", 0, 0, NARROW_MAX + 1, 2},
    {"the largest spread for a float", -1, -1, (1 << 22) - 2, 2},
    {"past a float", 1 << 23, (1 << 23) + 3, 0, 9},
    {"just past 32-bit sums", 0, 0, 1 << 30, 2},
    {"the least", INT32_MIN, INT32_MIN + 1, INT32_MIN, 2},
    {"both extremes", INT32_MIN, INT32_MIN, INT32_MAX, 2},
    {"the whole range", INT32_MIN, INT32_MAX, 0, 50},
};

enum { GRID, ROW, COL, AXES };

typedef struct {
    const char *name;
    size_t axes[AXES];   /* from the least stride to the greatest */
    int32_t signs[AXES]; /* of the strides, by GRID, ROW and COL */
    size_t gaps[AXES];   /* bytes after each grid, row and cell */
} Order;

enum { C_ORDER, FORTRAN_ORDER, BY_COLUMNS };
static const Order orders[] = {
    [C_ORDER] = {"C order", {COL, ROW, GRID}, {1, 1, 1}, {0}},
    [FORTRAN_ORDER] = {"Fortran order", {GRID, ROW, COL}, {1, 1, 1}, {0}},
    [BY_COLUMNS] = {"each grid by columns", {ROW, COL, GRID}, {1, 1, 1}, {0}},
    {"interleaved by rows", {GRID, COL, ROW}, {1, -1, 1}, {0}},
    {"last grid first, unaligned", {COL, ROW, GRID}, {-1, 1, 1}, {1, 0, 0}},
    {"upside down", {COL, ROW, GRID}, {1, -1, 1}, {0}},
    {"by columns, mirrored", {ROW, COL, GRID}, {1, 1, -1}, {0}},
    {"Fortran order, backwards", {GRID, ROW, COL}, {-1, -1, -1}, {0}},
    {"gaps between rows", {COL, ROW, GRID}, {1, 1, 1}, {0, 3, 0}},
    {"gaps between cells", {COL, ROW, GRID}, {1, 1, -1}, {0, 0, 1}},
    {"one grid repeated", {COL, ROW, GRID}, {0, 1, 1}, {0}},
    {"one row repeated", {COL, ROW, GRID}, {1, 0, 1}, {0}},
    {"one column repeated", {GRID, ROW, COL}, {1, 1, 0}, {0}},
};

/* Set the first five fields, and lay_out does the rest. */
typedef struct {
    size_t sides[AXES];
    const Type *type;
    bool swapped;
    const Fill *fill;
    const Order *order;

    int64_t strides[AXES];
    size_t origin; /* where the first cell is in `bytes` */
    size_t size;
    tetro_result expected[MOST_GRIDS];
} Array;

static uint8_t bytes[1 << 22];
static Text input;
static Text expected;

static TestGrid filled_grid(size_t rows, size_t cols, const Fill *fill, const Type *type) {
    const TestGrid grid =
        random_grid(rows, cols, MAX(fill->least, MIN(type->least, fill->greatest)),
                    MIN(fill->greatest, MAX(type->greatest, fill->least)));
    for (size_t i = 0; i < rows * cols; i++) {
        const int32_t cell = draw(1, fill->rarity) == 1 ? fill->rare : grid.cells[i];
        grid.cells[i] = MAX(MIN(cell, type->greatest), type->least);
    }
    return grid;
}

static void put_cell(const Array *array, size_t grid, size_t row, size_t col, double value) {
    const size_t size = type_size(array->type->type);
    uint64_t bits = (uint64_t)(int64_t)value;
    if (array->type->type == TETRO_FLOAT32) {
        bits = 0;
        memcpy(&bits, &(float){(float)value}, sizeof(float));
    } else if (array->type->type == TETRO_FLOAT64) {
        memcpy(&bits, &value, sizeof value);
    } else if (array->type->type == TETRO_BOOL) {
        bits *= (uint64_t)draw(1, UINT8_MAX);
    }
    const int64_t offset = (int64_t)grid * array->strides[GRID] +
                           (int64_t)row * array->strides[ROW] + (int64_t)col * array->strides[COL];
    uint8_t *const cell = bytes + array->origin + offset;
    for (size_t i = 0; i < size; i++) {
        cell[array->swapped ? size - 1 - i : i] = (uint8_t)(bits >> 8 * i);
    }
}

static void choose_strides(Array *array) {
    array->origin = 0;
    array->size = type_size(array->type->type);
    for (size_t i = 0; i < AXES; i++) {
        const size_t axis = array->order->axes[i];
        const int32_t sign = array->order->signs[axis];
        const size_t step = sign == 0 ? 0 : array->size + array->order->gaps[axis];
        array->strides[axis] = sign * (int64_t)step;
        array->size += step * (array->sides[axis] - 1);
        array->origin += sign < 0 ? step * (array->sides[axis] - 1) : 0;
    }
    CHECK(array->size <= sizeof bytes && array->sides[GRID] <= MOST_GRIDS);
}

static void lay_out(Array *array) {
    const size_t rows = array->sides[ROW];
    const size_t cols = array->sides[COL];
    const int32_t *const signs = array->order->signs;
    choose_strides(array);
    memset(bytes, 0x7F, array->size); /* a gap that is read by mistake wins, or is no cell */
    int32_t *const all =
        filled_grid(array->sides[GRID] * rows, cols, array->fill, array->type).cells;
    for (size_t grid = 0; grid < array->sides[GRID]; grid++) {
        int32_t *const cells = all + grid * rows * cols;
        const int32_t *const source = signs[GRID] ? cells : all;
        for (size_t i = 0; i < rows * cols; i++) {
            cells[i] = source[(signs[ROW] ? i / cols * cols : 0) + (signs[COL] ? i % cols : 0)];
            put_cell(array, grid, i / cols, i % cols, cells[i]);
        }
        array->expected[grid] = reference_result((TestGrid){rows, cols, cells});
    }
}

static void check_result(const Array *array, const tetro_solver *solver, const char *call,
                         size_t index, tetro_result result) {
    const tetro_result *const right = &array->expected[index];
    CHECK_THAT(result.sum == right->sum && result.piece == right->piece &&
                   memcmp(result.cells, right->cells, sizeof right->cells) == 0,
               "%s, %s, %u threads: grid %zu of %zu, %zux%zu %s%s, %s, %s: %" PRId64
               " %c at %u,%u, not %" PRId64 " %c at %u,%u",
               call, tetro_isa_name(tetro_solver_isa(solver)), solver->threads, index,
               array->sides[GRID], array->sides[ROW], array->sides[COL], array->type->name,
               array->swapped ? " swapped" : "", array->fill->name, array->order->name, result.sum,
               result.piece, result.cells[0].row, result.cells[0].col, right->sum, right->piece,
               right->cells[0].row, right->cells[0].col);
}

/* The first `good` grids must be answered, and the next one, if any, refused. */
static void check_calls(const Array *array, tetro_solver *solver, size_t good, const char *error) {
    const size_t count = array->sides[GRID];
    const int64_t *const strides = array->strides;
    const uint8_t *const data = guarded_copy(bytes, array->size, draw(0, 1));
    const uint32_t flags =
        (array->swapped ? TETRO_GRID_SWAPPED : 0) |
        (strides[GRID] && strides[ROW] && strides[COL] ? 0 : TETRO_GRID_OVERLAPPING);
    tetro_grid views[MOST_GRIDS] = {0};
    for (size_t i = 0; i < count; i++) {
        views[i] = (tetro_grid){data + array->origin + (int64_t)i * strides[GRID],
                                array->sides[ROW],
                                array->sides[COL],
                                strides[ROW],
                                strides[COL],
                                array->type->type,
                                flags};
    }
    const tetro_status status = good < count ? TETRO_BAD_DATA : TETRO_OK;
    const uint64_t culprit = good < count ? good + 1 : 0;
    int64_t sums[MOST_GRIDS + 1];
    sums[count] = INT64_MAX;
    CHECK(tetro_solve_stack(solver, views, count, strides[GRID], sums) == status);
    CHECK(tetro_solver_error(solver)->grid == culprit && sums[count] == INT64_MAX);
    CHECK_CONTAINS(tetro_solver_error(solver)->message, error);

    tetro_result results[MOST_GRIDS];
    CHECK(tetro_solve_grids(solver, views, count, results) == status);
    CHECK(tetro_solver_error(solver)->grid == culprit);
    if (good > 0) {
        tetro_result alone;
        CHECK(tetro_solve_grid(solver, &views[good - 1], &alone) == TETRO_OK);
        check_result(array, solver, "grid", good - 1, alone);
    }
    for (size_t i = 0; i < good; i++) {
        check_result(array, solver, "grids", i, results[i]);
        results[i].sum = sums[i];
        check_result(array, solver, "stack", i, results[i]);
    }
    if (solver->threads > 1) {
        return;
    }
    /* Batches find the places of a stack by this call. */
    const Stack stack = {grid_of_view(views), strides[GRID], count};
    Spot spots[MOST_GRIDS];
    Fault fault;
    CHECK(solve_stack(&solver->engine, &solver->thread_states[0].scratch, &stack, (Origin){0},
                      (Results){sums, spots}, &fault) == good);
    for (size_t i = 0; i < good; i++) {
        const Placement best = placement_at(sums[i], spots[i]);
        check_result(array, solver, "stack with places", i, placement_result(&best));
    }
}

/* The solvers are kept, so that each call meets what the last one left in their memory. */
static void check_every_solver(const Array *array, size_t good, const char *error) {
    static tetro_solver *solvers[TETRO_ISA_AVX512 + 1][2];
    const size_t cells = array->sides[ROW] * array->sides[COL];
    FOR_EACH_ISA(isa) {
        for (uint32_t threaded = 0; threaded < 2; threaded++) {
            tetro_solver **const solver = &solvers[isa][threaded];
            const Way way = {
                {.flags = TETRO_FIND_PLACE, .threads = 1 + 2 * threaded, .isa = (int32_t)isa},
                .chunk_bytes = 1};
            *solver = *solver ? *solver : solver_for(&way);
            /* A thread's share is a part of a grid, or several grids. */
            (*solver)->tuning.cells_per_job = draw(0, 1) ? cells / 3 : cells * draw_size(1, 40);
            check_calls(array, *solver, good, error);
        }
    }
}

static void check_array(Array array) {
    lay_out(&array);
    check_every_solver(&array, array.sides[GRID], "");
}

/* Half of these are native 16-bit cells in C order, which have fast paths of their own. */
static Array any_array(size_t count, size_t rows, size_t cols) {
    Array array = {{count, rows, cols}, .fill = ANY(fills)};
    array.type = draw(0, 1) ? &types[draw(I2, U2)] : ANY(types);
    array.swapped = draw(0, 3) == 0;
    array.order = draw(0, 1) ? &orders[draw(C_ORDER, BY_COLUMNS)] : ANY(orders);
    return array;
}

static const size_t small_shapes[][2] = {{2, 2}, {1, 4}, {4, 1}, {2, 3}, {1, 7}, {2, 4},
                                         {3, 3}, {4, 4}, {9, 1}, {5, 3}, {3, 7}};

TEST(stack_of_every_type_and_fill) {
    for (const Type *type = types; type < types + COUNT_OF(types); type++) {
        for (const Fill *fill = fills; fill < fills + COUNT_OF(fills); fill++) {
            const size_t *const shape = *ANY(small_shapes);
            Array array = any_array(draw_size(17, 35), shape[0], shape[1]);
            array.type = type;
            array.fill = fill;
            check_array(array);
        }
    }
}

/* Native 16-bit cells are read in place, and only then found to be too large or negative. */
TEST(stack_of_16_bit_cells_in_every_fill) {
    for (const Fill *fill = fills; fill < fills + COUNT_OF(fills); fill++) {
        for (size_t type = I2; type <= U2; type++) {
            check_array((Array){{33, 4, 4}, &types[type], false, fill, .order = &orders[C_ORDER]});
        }
    }
}

TEST(stack_of_every_count_round_the_lanes) {
    for (size_t count = 1; count <= 2 * MOST_LANES + 2; count++) {
        for (size_t order = C_ORDER; order <= FORTRAN_ORDER; order++) {
            const size_t *const shape = *ANY(small_shapes);
            check_array((Array){{count, shape[0], shape[1]},
                                &types[I2],
                                false,
                                ANY(fills),
                                .order = &orders[order]});
        }
    }
}

TEST(stack_in_every_order_and_at_each_size_limit) {
    static const size_t shapes[][AXES] = {{33, 4, 4}, /* in lanes */
                                          {1, 97, 1},    {1, 200, 2}, {2, 193, 7},
                                          {1, 1100, 16}, /* tall: in parts, one a lane */
                                          {1, 2, 600},   {1, 70, 35}, {2, 516, 33}}; /* in tiles */
    for (const Order *order = orders; order < orders + COUNT_OF(orders); order++) {
        for (size_t i = 0; i < COUNT_OF(shapes); i++) {
            Array array = any_array(shapes[i][GRID], shapes[i][ROW], shapes[i][COL]);
            array.order = order;
            check_array(array);
        }
    }
}

/* Each shape is one window of lanes or one tile, or just more, so that tied placements lie in
 * different ones. */
TEST(stack_settles_ties_across_windows_and_tiles) {
    static const struct {
        size_t sides[AXES];
        size_t order;
    } cases[] = {{{33, 32, 32}, C_ORDER},        {{32, 33, 32}, C_ORDER},
                 {{17, 33, 36}, FORTRAN_ORDER},  {{16, 1, 1025}, FORTRAN_ORDER},
                 {{16, 2, 513}, FORTRAN_ORDER},  {{16, 3, 342}, FORTRAN_ORDER},
                 {{16, 1025, 1}, FORTRAN_ORDER}, {{12, 20, 90}, BY_COLUMNS},
                 {{1, 530, 64}, BY_COLUMNS},     {{40, 300, 2}, C_ORDER}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const size_t *const sides = cases[i].sides;
        for (size_t fill = TIES; fill <= SPARSE_TIES; fill++) {
            check_array((Array){{sides[GRID], sides[ROW], sides[COL]},
                                &types[fill == TIES ? I4 : U2],
                                false,
                                &fills[fill],
                                .order = &orders[cases[i].order]});
        }
    }
}

/* At some height, a lane's part holds all of the O, but not the I that ties and comes first. */
TEST(stack_settles_ties_across_the_parts_of_a_tall_grid) {
    enum { ROWS = 200, COLS = 4, O1 = 5, I2_UPRIGHT = 18 };
    FOR_EACH_ISA(isa) {
        tetro_solver *const solver =
            solver_for(&(Way){.options = {.flags = TETRO_FIND_PLACE, .isa = (int32_t)isa}});
        for (size_t top = 0; top + 4 <= ROWS; top++) {
            const TestGrid grid = random_grid(ROWS, COLS, 0, 0);
            plant_piece(grid, &orientations[I2_UPRIGHT], top, 0, 1);
            plant_piece(grid, &orientations[O1], top + 1, 2, 1);
            const tetro_grid view = tetro_dense_grid(grid.cells, TETRO_INT32, ROWS, COLS);
            tetro_result result;
            CHECK(tetro_solve_grid(solver, &view, &result) == TETRO_OK);
            CHECK_THAT(result.sum == 4 && result.piece == 'I' && result.cells[0].row == top,
                       "%s, from row %zu", tetro_isa_name(isa), top);
        }
        tetro_solver_free(solver);
    }
}

TEST(stack_stops_at_the_first_value_that_is_no_cell) {
    static const struct {
        size_t type;
        double value;
        const char *cause;
    } cases[] = {{U4, 0x1p31, "out of the 32-bit range"},
                 {I8, -0x1p31 - 1, "out of the 32-bit range"},
                 {U8, 0x1p32, "out of the 32-bit range"},
                 {F4, 0x1p31, "out of the 32-bit range"},
                 {F8, 0.5, "not a whole number"}};
    static const size_t shapes[][AXES] = {{70, 4, 4}, {3, 200, 2}, {17, 34, 5}, {3, 40, 40}};
    for (size_t i = 0; i < COUNT_OF(cases) * COUNT_OF(shapes); i++) {
        const size_t *const sides = shapes[i / COUNT_OF(cases)];
        const size_t which = i % COUNT_OF(cases);
        for (size_t order = C_ORDER; order <= BY_COLUMNS; order++) {
            Array array = {{sides[GRID], sides[ROW], sides[COL]},
                           &types[cases[which].type],
                           draw(0, 1),
                           &fills[TIES],
                           .order = &orders[order]};
            lay_out(&array);
            const size_t bad = draw_size(0, sides[GRID] - 2);
            const size_t row = draw_size(0, sides[ROW] - 2);
            const size_t col = draw_size(1, sides[COL] - 1);
            put_cell(&array, bad, row, col, cases[which].value);
            /* These two come earlier in memory in some orders, but later in the count. */
            put_cell(&array, bad, sides[ROW] - 1, 0, cases[which].value);
            put_cell(&array, bad + 1, 0, 0, cases[which].value);
            text_clear(&expected);
            text_printf(&expected, "row %zu, cell %zu is %s", row + 1, col + 1, cases[which].cause);
            if (!is_integer_type(array.type->type)) {
                text_printf(&expected, ": the float at index [%zu, %zu, %zu]", bad, row, col);
            }
            check_every_solver(&array, bad, expected.bytes);
        }
    }
}

/* Views share the lanes only if they differ in nothing but their data. */
TEST(stack_of_views_ends_at_one_that_differs) {
    enum { COUNT = 20, PERIOD = 5 };
    const int32_t *const cells = random_grid(COUNT, 50, INT32_MIN, INT32_MAX).cells;
    static const tetro_grid unlike_views[] = {
        {NULL, 5, 4, 16, 2, TETRO_INT16, 0},  {NULL, 4, 5, 16, 2, TETRO_INT16, 0},
        {NULL, 4, 4, 8, 2, TETRO_INT16, 0},   {NULL, 4, 4, 16, 4, TETRO_INT16, 0},
        {NULL, 4, 4, 16, 2, TETRO_UINT16, 0}, {NULL, 4, 4, 16, 2, TETRO_INT16, TETRO_GRID_SWAPPED}};
    tetro_solver *const solver = solver_for(&(Way){0});
    tetro_solver *const plain = solver_for(&(Way){.options = {.engine = TETRO_ENGINE_DFS}});
    for (size_t index = 0; index < COUNT_OF(unlike_views); index++) {
        tetro_grid views[COUNT];
        for (size_t i = 0; i < COUNT; i++) {
            views[i] = i % PERIOD == PERIOD - 1 ? unlike_views[index]
                                                : (tetro_grid){NULL, 4, 4, 16, 2, TETRO_INT16, 0};
            views[i].data = cells + i * 50;
        }
        tetro_result found[COUNT];
        tetro_result right[COUNT];
        CHECK(tetro_solve_grids(solver, views, COUNT, found) == TETRO_OK);
        CHECK(tetro_solve_grids(plain, views, COUNT, right) == TETRO_OK);
        for (size_t i = 0; i < COUNT; i++) {
            CHECK_THAT(found[i].sum == right[i].sum && found[i].piece == 0, "case %zu, grid %zu",
                       index, i);
        }
    }
    tetro_solver_free(solver);
    tetro_solver_free(plain);
}

TEST(stack_checks_its_arguments) {
    const int16_t cells[] = {1, 2, 3, 4, 5, 6, 7, 8};
    tetro_grid first = tetro_dense_grid(cells, TETRO_INT16, 2, 2);
    tetro_solver *const solver = solver_for(&(Way){0});
    int64_t sums[3];
    CHECK(tetro_solve_stack(NULL, &first, 2, 8, sums) == TETRO_BAD_ARGUMENT);
    CHECK(tetro_solve_stack(solver, NULL, 2, 8, sums) == TETRO_BAD_ARGUMENT);
    CHECK(tetro_solve_stack(solver, &first, 2, 8, NULL) == TETRO_BAD_ARGUMENT);
    CHECK(tetro_solve_stack(solver, NULL, 0, 0, NULL) == TETRO_OK);
    CHECK(tetro_solve_stack(solver, &first, 1, 0, sums) == TETRO_OK && sums[0] == 10);
    CHECK(tetro_solve_stack(solver, &first, 3, 4, sums) == TETRO_BAD_ARGUMENT);
    CHECK_CONTAINS(tetro_solver_error(solver)->message, "overlap");
    first.flags = TETRO_GRID_OVERLAPPING;
    CHECK(tetro_solve_stack(solver, &first, 3, 4, sums) == TETRO_OK);
    CHECK(sums[0] == 10 && sums[1] == 18 && sums[2] == 26);
    first.rows = 1;
    CHECK(tetro_solve_stack(solver, &first, 2, 8, sums) == TETRO_BAD_DATA);
    CHECK_CONTAINS(tetro_solver_error(solver)->message, "too small");
    tetro_solver_free(solver);
}

/* ---- Fast paths, which the answers alone cannot show ---- */

static struct {
    const Kernel *kernel;
    size_t groups;
    size_t tiles_in_place;
    size_t other_tiles;
    uintptr_t prefetched_from;
    uintptr_t prefetched_to; /* with no gap */
} seen;

static void note_group(const Lanes *lanes, int64_t sums[MOST_LANES]) {
    seen.groups++;
    seen.kernel->lane_sums(lanes, sums);
}

static uint64_t note_tile(const Tile *tile) {
    ++*(tile->may_overflow ? &seen.tiles_in_place : &seen.other_tiles);
    if (seen.prefetched_from == 0) {
        seen.prefetched_from = seen.prefetched_to = tile->prefetch_from;
    }
    if (tile->prefetch_from <= seen.prefetched_to) {
        seen.prefetched_to = MAX(seen.prefetched_to, tile->prefetch_from + tile->prefetch_size);
    }
    return seen.kernel->best_sum(tile);
}

/* Solves views that lie one after another, every cell as large as a narrow one can be. */
static uintptr_t watch_solving(const Routines *routines, size_t count, size_t rows, size_t cols) {
    static int16_t cells[1 << 18];
    static Routines spy;
    tetro_grid views[MOST_GRIDS];
    tetro_result results[MOST_GRIDS];
    CHECK(count <= MOST_GRIDS && count * rows * cols <= COUNT_OF(cells));
    for (size_t i = 0; i < count * rows * cols; i++) {
        cells[i] = NARROW_MAX;
    }
    for (size_t i = 0; i < count; i++) {
        views[i] = tetro_dense_grid(cells + i * rows * cols, TETRO_INT16, rows, cols);
    }
    memset(&seen, 0, sizeof seen);
    seen.kernel = routines->kernels;
    spy = *routines;
    spy.kernels[0].lane_sums = note_group;
    spy.kernels[0].best_sum = note_tile;
    substitute_routines(&spy);
    tetro_solver *const solver = solver_for(&(Way){.options = {.threads = 1}});
    substitute_routines(NULL);
    const tetro_status status = tetro_solve_grids(solver, views, count, results);
    tetro_solver_free(solver);
    CHECK(status == TETRO_OK && results[count - 1].sum == (int64_t)4 * NARROW_MAX);
    return (uintptr_t)cells;
}

TEST(fast_paths_put_views_of_one_shape_into_lanes) {
    FOR_EACH_ROUTINES(routines) {
        if (routines->lane_count > 1) {
            watch_solving(routines, 3 * routines->lane_count, 4, 4);
            CHECK(seen.groups == 3 && seen.tiles_in_place + seen.other_tiles == 0);
        }
    }
}

TEST(fast_paths_solve_narrow_arrays_in_place_and_prefetch_all_that_follows) {
    enum { COUNT = 3, ROWS = 70 };
    static const size_t widths[] = {40, 500, 1100};
    for (const size_t *cols = widths; cols < widths + COUNT_OF(widths); cols++) {
        const uintptr_t start = watch_solving(routines_for(TETRO_ISA_AUTO), COUNT, ROWS, *cols);
        const size_t row_bytes = *cols * sizeof(int16_t);
        CHECK(seen.tiles_in_place > 0 && seen.other_tiles == 0);
        CHECK(seen.prefetched_from == start + TILE_ROWS * row_bytes + PREFETCH_BLOCK);
        CHECK(seen.prefetched_to >= start + row_bytes * ROWS * COUNT + PREFETCH_BLOCK);
    }
}

/* ---- Through batches ---- */

static const char *solve_as_npy(const Array *array) {
    enum { HEADER_SIZE = 'v' };
    text_clear(&input);
    text_append(&input, BYTES("\x93NUMPY\1\0v\0"));
    const size_t start = input.size;
    text_printf(&input, "{'descr': '%c%s', 'fortran_order': %s, 'shape': (%zu, %zu, %zu)}",
                array->swapped ? '>' : '<', array->type->name,
                array->order == &orders[FORTRAN_ORDER] ? "True" : "False", array->sides[GRID],
                array->sides[ROW], array->sides[COL]);
    text_printf(&input, "%*s", (int)(start + HEADER_SIZE - input.size), "\n");
    text_append(&input, bytes, array->size);
    return solve_every_way(TETRO_LAYOUT_ROWS, TETRO_FIND_PLACE, input.bytes, input.size);
}

static void expect_results(const Array *array, size_t count) {
    text_clear(&expected);
    if (array->sides[COL] == 1) {
        text_printf(&expected,
                    "warning 0:0 the array is read as %zu grids of one column; if it is one grid "
                    "with a channel axis, save array[:, :, 0]\n",
                    array->sides[GRID]);
    }
    for (size_t i = 0; i < count; i++) {
        text_printf(&expected, "%zu@0 %zux%zu ", i + 1, array->sides[ROW], array->sides[COL]);
        write_result(&expected, &array->expected[i]);
    }
}

TEST(stack_in_npy_is_answered_up_to_a_bad_value) {
    for (const Type *type = types; type < types + COUNT_OF(types); type++) {
        for (size_t order = C_ORDER; order <= FORTRAN_ORDER; order++) {
            const size_t *const shape = *ANY(small_shapes);
            Array array = any_array(draw_size(33, MOST_GRIDS), shape[0], shape[1]);
            array.type = type;
            array.order = &orders[order];
            lay_out(&array);
            expect_results(&array, array.sides[GRID]);
            text_printf(&expected, "end: no error\n");
            CHECK_TEXT(solve_as_npy(&array), expected.bytes);
            if (type->type == TETRO_FLOAT32 || type->type == TETRO_FLOAT64) {
                const size_t bad = draw_size(1, array.sides[GRID] - 2);
                put_cell(&array, bad, 0, 0, 2.5);
                expect_results(&array, bad);
                text_printf(&expected,
                            "%zu@0 error 0:0 row 1, cell 1 is not a whole number: the float at "
                            "index [%zu, 0, 0] is 2.5\nend: bad data\n",
                            bad + 1, bad);
                CHECK_TEXT(solve_as_npy(&array), expected.bytes);
            }
        }
    }
}

/* Runs of one shape and one fill, of random lengths. Grid `damaged` has a cell that is no number.
 */
static void write_runs(size_t count, size_t longest_run, const Fill *only_fill, size_t damaged) {
    text_clear(&input);
    text_clear(&expected);
    for (size_t number = 1, line = 1; number <= count;) {
        const size_t *const shape = *ANY(small_shapes);
        const bool thin = draw(0, 1);
        const size_t rows = thin ? shape[0] : draw_size(2, 10);
        const size_t cols = thin ? shape[1] : draw_size(2, 10);
        const Fill *const fill = only_fill ? only_fill : ANY(fills);
        for (size_t run = draw_size(1, longest_run); run > 0; run--, number++) {
            const TestGrid grid = number == damaged ? random_grid(4, 4, 1, 9)
                                                    : filled_grid(rows, cols, fill, &types[I4]);
            write_grid(&input, grid);
            if (number == damaged) {
                input.bytes[input.size - sizeof "1 1 1\n1 1 1 1"] = 'x';
                text_printf(&expected,
                            "%zu@%zu error %zu:3 \"x\" is not a number; lines %zu to %zu were "
                            "passed over\n",
                            number, line, line + 3, line, line + 4);
            } else {
                write_expected(&expected, number, line, grid);
            }
            line += grid.rows + 1;
        }
    }
    text_printf(&expected, "end: %s\n", tetro_status_text(damaged ? TETRO_BAD_DATA : TETRO_OK));
}

TEST(stack_in_text_with_mixed_sides_and_a_damaged_grid) {
    static const size_t longest_runs[] = {1, 40};
    for (size_t i = 0; i < COUNT_OF(fills) + 3; i++) {
        for (size_t run = 0; run < COUNT_OF(longest_runs); run++) {
            write_runs(70, longest_runs[run], i < COUNT_OF(fills) ? &fills[i] : NULL,
                       draw(0, 1) ? draw_size(2, 60) : 0);
            CHECK_TEXT(solve_every_way(TETRO_LAYOUT_ROWS, TETRO_FIND_PLACE | TETRO_KEEP_GOING,
                                       input.bytes, input.size),
                       expected.bytes);
        }
    }
}

/* Chunks cut such a grid into bands, which lanes cut again. */
TEST(stack_in_text_of_tall_thin_grids) {
    for (const Fill *fill = fills; fill < fills + COUNT_OF(fills); fill++) {
        const size_t cols = draw_size(1, 5);
        const TestGrid grid = filled_grid(draw_size(700, 1500), cols, fill, &types[I4]);
        text_clear(&input);
        text_clear(&expected);
        write_grid(&input, grid);
        write_expected(&expected, 1, 1, grid);
        text_printf(&expected, "end: no error\n");
        CHECK_TEXT(solve_every_way(TETRO_LAYOUT_ROWS, TETRO_FIND_PLACE, input.bytes, input.size),
                   expected.bytes);
    }
}
