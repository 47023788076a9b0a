/* Calls each routine of each instruction set directly, and compares it with a plain C version. The
 * scanners are in test_scanners.c. */
#include "support.h"

#include "isas.h"
#include "lib/core/buffer.h"

enum { MARGIN = BUFFER_SLACK, MOST_SIDE = 70, GARBAGE = 0x41 };

/* Random cells with the largest spread that the kernel takes or, half the time, with many ties. */
static TestGrid grid_for(const Kernel *kernel, size_t rows, size_t cols, int32_t *least) {
    const int64_t span = draw(0, 1) ? kernel->largest_cell : 1;
    *least = (int32_t)draw(INT32_MIN, INT32_MAX - span);
    return random_grid(rows, cols, *least, (int32_t)(*least + span));
}

static void check_place(const Routines *routines, int64_t sum, Spot spot,
                        const tetro_result *expected) {
    const Placement best = placement_from_cells(expected->sum, expected->cells);
    CHECK_THAT(sum == best.sum, "%s: the sum is wrong", tetro_isa_name(routines->isa));
    CHECK_THAT(spot.row == best.row && spot.col == best.col && spot.orientation == best.orientation,
               "%s: the place is wrong", tetro_isa_name(routines->isa));
}

static void check_tile(const Routines *routines, const Kernel *kernel, size_t rows, size_t cols) {
    static uint64_t memory[MOST_SIDE][MARGIN + MOST_SIDE];
    int32_t least = 0;
    const TestGrid grid = grid_for(kernel, rows, cols, &least);
    const void *row_starts[MOST_SIDE];
    memset(memory, GARBAGE, rows * sizeof *memory);
    for (size_t row = 0; row < rows; row++) {
        int32_t cells[MOST_SIDE + MOST_LANES];
        memset(cells, GARBAGE, sizeof cells);
        memcpy(cells, grid.cells + row * cols, cols * sizeof *cells);
        kernel->rebase(cells, cols, least, &memory[row][MARGIN / 2]);
        row_starts[row] = &memory[row][MARGIN / 2];
    }
    const Tile tile = {.rows = row_starts, .row_count = rows, .cols = cols};
    const uint64_t sum = kernel->best_sum(&tile);
    const Placement found = kernel->locate(&tile, sum);
    const tetro_result expected = reference_result(grid);
    check_place(routines, (int64_t)sum + 4 * (int64_t)least, spot_of(&found), &expected);
}

TEST(routines_rebase_sum_and_locate_in_tiles) {
    FOR_EACH_ROUTINES(routines) {
        for (size_t cols = 1; cols <= MOST_SIDE; cols++) {
            for (size_t width = 0; width < KERNEL_COUNT; width++) {
                check_tile(routines, &routines->kernels[width], draw_size((cols + 3) / cols, 9),
                           cols);
            }
        }
    }
}

/* ---- A caller's 16-bit cells, which the kernel must check, and on AVX-512 loads only once ---- */

enum { ARRAY_ROWS = 7, ARRAY_COLS = 100 };

static uint64_t best_sum_of_array(const Routines *routines, TestGrid grid) {
    static uint16_t memory[ARRAY_ROWS][MARGIN + ARRAY_COLS];
    const void *row_starts[ARRAY_ROWS];
    memset(memory, GARBAGE, sizeof memory);
    for (size_t row = 0; row < grid.rows; row++) {
        row_starts[row] = &memory[row][MARGIN / 2];
        for (size_t col = 0; col < grid.cols; col++) {
            memory[row][MARGIN / 2 + col] = (uint16_t)grid.cells[row * grid.cols + col];
        }
    }
    /* Prefetching never faults, not even at address 0. */
    const Tile tile = {row_starts,         grid.rows,
                       grid.cols,          .may_overflow = true,
                       .prefetch_from = 0, .prefetch_size = (uint32_t)draw(0, 1000)};
    return routines->kernels[0].best_sum(&tile);
}

TEST(routines_sum_an_array_of_every_width) {
    FOR_EACH_ROUTINES(routines) {
        for (size_t cols = 1; cols <= ARRAY_COLS; cols++) {
            const size_t rows = draw_size((cols + 3) / cols, ARRAY_ROWS);
            const TestGrid grid = random_grid(rows, cols, 0, NARROW_MAX);
            CHECK_THAT((int64_t)best_sum_of_array(routines, grid) == reference_result(grid).sum,
                       "%s: %zux%zu", tetro_isa_name(routines->isa), rows, cols);
        }
    }
}

TEST(routines_find_each_orientation_at_each_column_of_an_array) {
    FOR_EACH_ROUTINES(routines) {
        for (const Orientation *piece = orientations; piece < orientations + 19; piece++) {
            for (size_t left = 0; left + box_width(piece) <= ARRAY_COLS; left++) {
                const TestGrid grid = random_grid(box_height(piece), ARRAY_COLS, 0, 0);
                plant_piece(grid, piece, 0, left, NARROW_MAX);
                CHECK_THAT(best_sum_of_array(routines, grid) == (uint64_t)4 * NARROW_MAX,
                           "%s: %s at column %zu", tetro_isa_name(routines->isa), piece->name,
                           left);
            }
        }
    }
}

/* A shift that wrapped round would join the two ends of a strip. */
TEST(routines_join_no_distant_cells_of_an_array) {
    FOR_EACH_ROUTINES(routines) {
        for (size_t apart = 4; apart < ARRAY_COLS; apart++) {
            const TestGrid grid = random_grid(1, ARRAY_COLS, 0, 0);
            for (size_t col = 0; col < ARRAY_COLS; col += apart) {
                grid.cells[col] = 1;
            }
            CHECK_THAT(best_sum_of_array(routines, grid) == 1, "%s: cells %zu apart",
                       tetro_isa_name(routines->isa), apart);
        }
    }
}

TEST(routines_notice_any_cell_of_an_array_that_is_not_narrow) {
    FOR_EACH_ROUTINES(routines) {
        for (size_t cell = 0; cell < (size_t)ARRAY_ROWS * ARRAY_COLS; cell++) {
            const TestGrid grid = random_grid(ARRAY_ROWS, ARRAY_COLS, 1, 1);
            grid.cells[cell] = draw(0, 1) ? UINT16_MAX : NARROW_MAX + 1;
            CHECK_THAT(best_sum_of_array(routines, grid) == OVERFLOWED, "%s: cell %zu",
                       tetro_isa_name(routines->isa), cell);
        }
    }
}

/* Four loads would reach into the guard page. */
TEST(routines_load_each_row_of_an_array_once_on_avx512) {
    static const uint16_t cells[ARRAY_COLS] = {1, 2, 3, 4};
    FOR_EACH_ROUTINES(routines) {
        for (size_t cols = MOST_LANES; cols <= ARRAY_COLS && routines->isa == TETRO_ISA_AVX512;
             cols++) {
            const void *const row = guarded_copy(cells, cols * sizeof *cells, cols % 2);
            CHECK(routines->kernels[0].best_sum(&(Tile){&row, 1, cols, .may_overflow = true}) ==
                  10);
        }
    }
}

/* ---- Lanes ---- */

static void check_lanes(const Routines *routines, const Kernel *kernel, size_t rows, size_t cols) {
    static int32_t cells[MOST_LANE_CELLS * MOST_LANES];
    static uint64_t rebased[MOST_LANE_CELLS * MOST_LANES];
    Lanes lanes = {.cells = rebased, .rows = rows, .cols = cols};
    tetro_result expected[MOST_LANES];
    int32_t leasts[MOST_LANES];
    for (size_t lane = 0; lane < routines->lane_count; lane++) {
        const size_t height = draw_size((cols + 3) / cols, rows);
        const size_t width = draw_size((height + 3) / height, cols);
        const TestGrid grid = grid_for(kernel, height, width, &leasts[lane]);
        expected[lane] = reference_result(grid);
        lanes.heights[lane] = (uint16_t)height;
        lanes.widths[lane] = (uint16_t)width;
        for (size_t at = 0; at < rows * cols; at++) {
            const bool real = at / cols < height && at % cols < width;
            const int64_t cell = real ? grid.cells[at / cols * width + at % cols] : leasts[lane];
            cells[at * routines->lane_count + lane] = (int32_t)(cell - leasts[lane] + INT32_MIN);
        }
    }
    kernel->rebase(cells, rows * cols * routines->lane_count, INT32_MIN, rebased);
    int64_t sums[MOST_LANES];
    Spot spots[MOST_LANES];
    kernel->lane_sums(&lanes, sums);
    kernel->lane_places(&lanes, sums, spots);
    for (size_t lane = 0; lane < routines->lane_count; lane++) {
        check_place(routines, sums[lane] + 4 * (int64_t)leasts[lane], spots[lane], &expected[lane]);
    }
}

TEST(routines_sum_and_locate_in_lanes) {
    static const size_t shapes[][2] = {{1, 4}, {4, 1}, {2, 2},  {2, 3},   {3, 2},  {4, 4},
                                       {5, 9}, {9, 5}, {1, 40}, {256, 4}, {32, 32}};
    FOR_EACH_ROUTINES(routines) {
        for (size_t index = 0; index < COUNT_OF(shapes) * KERNEL_COUNT; index++) {
            const size_t *const shape = shapes[index / KERNEL_COUNT];
            check_lanes(routines, &routines->kernels[index % KERNEL_COUNT], shape[0], shape[1]);
        }
    }
}

/* ---- Moving cells ---- */

static void put_cell(uint8_t *at, CellFormat format, int64_t value) {
    const size_t size = type_size(format.type);
    const float single = (float)value;
    const double precise = (double)value;
    uint8_t bytes[sizeof value];
    memcpy(bytes,
           format.type == TETRO_FLOAT32   ? (const void *)&single
           : format.type == TETRO_FLOAT64 ? (const void *)&precise
                                          : &value,
           size);
    for (size_t i = 0; i < size; i++) {
        at[i] = bytes[format.swapped ? size - 1 - i : i];
    }
}

/* `misfit` is a value of the type that does not fit an int32_t, or 0 if the type has none. */
static void check_reading(const Routines *routines, CellFormat format, Bounds values,
                          int64_t misfit) {
    enum { ROWS = 3, PITCH = 2 * MOST_SIDE };
    static uint8_t bytes[sizeof(int64_t) * ROWS * PITCH];
    static int32_t cells[ROWS * PITCH];
    const size_t cols = draw_size(1, MOST_SIDE);
    const size_t step = type_size(format.type) * (draw(0, 3) ? 1 : 2);
    const TestGrid expected = random_grid(ROWS, cols, values.least, values.greatest);
    expected.cells[draw_size(0, ROWS * cols - 1)] = draw(0, 1) ? values.least : values.greatest;
    Bounds wanted = NO_CELLS;
    for (size_t i = 0; i < ROWS * cols; i++) {
        put_cell(bytes + i * step, format, expected.cells[i]);
        wanted =
            (Bounds){MIN(wanted.least, expected.cells[i]), MAX(wanted.greatest, expected.cells[i])};
    }
    const size_t size = (ROWS * cols - 1) * step + type_size(format.type);
    Grid grid = {guarded_copy(bytes, size, draw(0, 1)),
                 ROWS,
                 cols,
                 (int64_t)(cols * step),
                 (int64_t)step,
                 format};
    const Pitched to = {cells, PITCH, draw(0, 3) ? 1 : 2};
    Bounds bounds = NO_CELLS;
    CHECK(routines->read_cells(&grid, to, &bounds));
    CHECK(bounds.least == wanted.least && bounds.greatest == wanted.greatest);
    for (size_t i = 0; i < ROWS * cols; i++) {
        CHECK(cells[i / cols * PITCH + i % cols * to.col_pitch] == expected.cells[i]);
    }
    if (misfit != 0) {
        put_cell(bytes + draw_size(0, ROWS * cols - 1) * step, format, misfit);
        grid.data = bytes;
        CHECK(!routines->read_cells(&grid, to, &bounds));
    }
}

TEST(routines_read_cells_of_every_format) {
    static const struct {
        int32_t type;
        Bounds values;
        int64_t invalid[2];
    } types[] = {
        {TETRO_BOOL, {0, 1}, {0}},
        {TETRO_INT8, {INT8_MIN, INT8_MAX}, {0}},
        {TETRO_UINT8, {0, UINT8_MAX}, {0}},
        {TETRO_INT16, {INT16_MIN, INT16_MAX}, {0}},
        {TETRO_UINT16, {0, UINT16_MAX}, {0}},
        {TETRO_INT32, {INT32_MIN, INT32_MAX}, {0}},
        {TETRO_UINT32, {0, INT32_MAX}, {INT32_MAX + 1LL, UINT32_MAX}},
        {TETRO_INT64, {INT32_MIN, INT32_MAX}, {INT32_MAX + 1LL, INT32_MIN - 1LL}},
        {TETRO_UINT64, {0, INT32_MAX}, {INT32_MAX + 1LL, -1}},
        {TETRO_FLOAT32, {-(1 << 24), 1 << 24}, {INT32_MAX + 1LL, INT64_MIN}},
        {TETRO_FLOAT64, {INT32_MIN, INT32_MAX}, {INT32_MAX + 1LL, INT32_MIN - 1LL}},
    };
    FOR_EACH_ROUTINES(routines) {
        for (size_t round = 0; round < 60 * COUNT_OF(types); round++) {
            const size_t index = round % COUNT_OF(types);
            check_reading(routines, (CellFormat){.type = types[index].type, .swapped = draw(0, 1)},
                          types[index].values, types[index].invalid[draw(0, 1)]);
        }
    }
}

static const uint16_t *random_shorts(size_t count, uint16_t greatest) {
    static uint16_t cells[1 << 15];
    for (size_t i = 0; i < count; i++) {
        cells[i] = (uint16_t)draw(0, greatest >> draw(0, 12));
    }
    return guarded_copy(cells, count * sizeof *cells, draw(0, 1));
}

TEST(routines_interleave_grids) {
    static uint16_t lanes[MOST_SIDE * MOST_LANES];
    FOR_EACH_ROUTINES(routines) {
        for (size_t size = CELLS_PER_128_BITS; size <= MOST_SIDE && routines != &scalar_routines;
             size++) {
            const uint16_t *const cells = random_shorts(size * routines->lane_count, UINT16_MAX);
            const void *grids[MOST_LANES];
            for (size_t lane = 0; lane < routines->lane_count; lane++) {
                grids[lane] = cells + lane * size;
            }
            const uint32_t found = routines->interleave(grids, size, lanes);
            uint32_t largest = 0;
            for (size_t i = 0; i < size * routines->lane_count; i++) {
                CHECK(lanes[i % size * routines->lane_count + i / size] == cells[i]);
                largest = MAX(largest, cells[i]);
            }
            CHECK(found == largest);
        }
    }
}

TEST(routines_pad_grids) {
    static uint16_t padded[MOST_LANE_CELLS + MOST_LANES];
    FOR_EACH_ROUTINES(routines) {
        for (size_t round = 0; round < 300 && routines != &scalar_routines; round++) {
            const Lanes shape = {.rows = draw_size(1, 12), .cols = draw_size(1, MOST_SIDE)};
            const size_t rows = draw_size(1, shape.rows);
            const size_t cols = draw_size(1, shape.cols);
            const uint16_t *const cells = random_shorts(rows * cols + MOST_LANES, NARROW_MAX);
            memset(padded, GARBAGE, sizeof padded);
            routines->pad_grid(cells, rows, cols, &shape, padded);
            for (size_t i = 0; i < shape.rows * shape.cols; i++) {
                const size_t row = i / shape.cols;
                const size_t col = i % shape.cols;
                CHECK(padded[i] == (row < rows && col < cols ? cells[row * cols + col] : 0));
            }
        }
    }
}

TEST(routines_count_digits) {
    FOR_EACH_ROUTINES(routines) {
        for (size_t count = 1; count < 1 << 15; count += count < MOST_SIDE ? 1 : count) {
            const uint16_t *const cells = random_shorts(count, 9999);
            Bounds wanted = NO_CELLS;
            size_t digits = count;
            for (size_t i = 0; i < count; i++) {
                wanted = (Bounds){MIN(wanted.least, cells[i]), MAX(wanted.greatest, cells[i])};
                for (uint32_t rest = cells[i]; rest >= 10; rest /= 10) {
                    digits++;
                }
            }
            Bounds bounds;
            CHECK(routines->count_digits(cells, count, &bounds) == digits);
            CHECK(bounds.least == wanted.least && bounds.greatest == wanted.greatest);
        }
    }
}

/* ---- Choosing an instruction set ---- */

#ifdef __x86_64__
/* The bits are spelt out as in Intel's manual, so that they check the compiler's names too. */
TEST(routines_are_refused_to_a_cpu_that_lacks_any_one_extension) {
    static const struct {
        const char *name;
        CpuFeatures lacks;
        const Routines *best;
    } cpus[] = {
        {"nothing", {0}, &avx512_routines},
        {"SSE3", {.leaf1_ecx = 1 << 0}, NULL},
        {"SSSE3", {.leaf1_ecx = 1 << 9}, NULL},
        {"SSE4.1", {.leaf1_ecx = 1 << 19}, NULL},
        {"SSE4.2", {.leaf1_ecx = 1 << 20}, NULL},
        {"POPCNT", {.leaf1_ecx = 1 << 23}, NULL},
        {"XSAVE", {.leaf1_ecx = 1 << 26}, &sse4_routines},
        {"AVX", {.leaf1_ecx = 1 << 28}, &sse4_routines},
        {"BMI1", {.leaf7_ebx = 1 << 3}, &sse4_routines},
        {"AVX2", {.leaf7_ebx = 1 << 5}, &sse4_routines},
        {"BMI2", {.leaf7_ebx = 1 << 8}, &sse4_routines},
        {"saved YMM registers", {.saved_registers = 1 << 2}, &sse4_routines},
        {"FMA", {.leaf1_ecx = 1 << 12}, &avx2_routines},
        {"F16C", {.leaf1_ecx = 1 << 29}, &avx2_routines},
        {"AVX512F", {.leaf7_ebx = 1 << 16}, &avx2_routines},
        {"AVX512DQ", {.leaf7_ebx = 1 << 17}, &avx2_routines},
        {"AVX512BW", {.leaf7_ebx = 1 << 30}, &avx2_routines},
        {"AVX512VL", {.leaf7_ebx = 1U << 31}, &avx2_routines},
        {"AVX512VBMI", {.leaf7_ecx = 1 << 1}, &avx2_routines},
        {"AVX512VBMI2", {.leaf7_ecx = 1 << 6}, &avx2_routines},
        {"saved mask registers", {.saved_registers = 1 << 5}, &avx2_routines},
        {"saved ZMM registers", {.saved_registers = 1 << 7}, &avx2_routines},
    };
    for (size_t i = 0; i < COUNT_OF(cpus); i++) {
        const CpuFeatures lacks = cpus[i].lacks;
        const CpuFeatures cpu = {~lacks.leaf1_ecx, ~lacks.leaf7_ebx, ~lacks.leaf7_ecx,
                                 ~lacks.saved_registers};
        const Routines *const by_name = cpus[i].best == &avx512_routines ? cpus[i].best : NULL;
        CHECK_THAT(x86_routines(cpu, TETRO_ISA_AUTO) == cpus[i].best &&
                       x86_routines(cpu, TETRO_ISA_AVX512) == by_name,
                   "a CPU that lacks %s gets the wrong instruction set", cpus[i].name);
    }
}
#endif
