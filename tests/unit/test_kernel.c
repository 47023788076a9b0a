/* Compares each instruction set and thread count with both reference engines, in sum and place. */
#include "support.h"

#include "lib/engine/reference.h"

#include <inttypes.h>

static void check_same(const tetro_result *actual, const tetro_result *expected, const Way *way,
                       TestGrid grid) {
    static Text texts[2];
    text_clear(&texts[0]);
    text_clear(&texts[1]);
    write_result(&texts[0], actual);
    write_result(&texts[1], expected);
    CHECK_THAT(strcmp(texts[0].bytes, texts[1].bytes) == 0, "%zux%zu, %s, %u threads:\n%snot %s",
               grid.rows, grid.cols, tetro_isa_name((tetro_isa)way->options.isa),
               way->options.threads, texts[0].bytes, texts[1].bytes);
}

static void check_view(const tetro_grid *view, const tetro_result *expected, TestGrid grid) {
    const tetro_result sum_only = {.sum = expected->sum};
    FOR_EACH_ISA(isa) {
        /* Threads cut only grids that are longer than a tile. */
        const uint32_t most_threads = MAX(grid.rows, grid.cols) > TILE_ROWS ? 3 : 1;
        for (uint32_t threads = 0; threads <= most_threads; threads++) {
            const bool with_place = threads % 2 == 1;
            const Way way = {{.flags = with_place, .threads = threads, .isa = (int32_t)isa},
                             .chunk_bytes = 1};
            tetro_solver *const solver = solver_for(&way);
            tetro_result result;
            CHECK(tetro_solve_grid(solver, view, &result) == TETRO_OK);
            tetro_solver_free(solver);
            check_same(&result, with_place ? expected : &sum_only, &way, grid);
        }
    }
}

/* The kernel reads dense 16-bit cells in place, and must itself notice any that is not narrow. */
static void check_in_16_bits(TestGrid grid, const tetro_result *expected) {
    static uint16_t cells[1 << 17];
    const size_t count = grid.rows * grid.cols;
    CHECK(count <= COUNT_OF(cells));
    Bounds bounds = {0, 0};
    for (size_t i = 0; i < count; i++) {
        cells[i] = (uint16_t)grid.cells[i];
        bounds = (Bounds){MIN(bounds.least, grid.cells[i]), MAX(bounds.greatest, grid.cells[i])};
    }
    const bool negative = bounds.least < 0;
    if (bounds.least >= INT16_MIN && bounds.greatest <= (negative ? INT16_MAX : UINT16_MAX)) {
        const tetro_grid view =
            tetro_dense_grid(guarded_copy(cells, count * sizeof *cells, draw(0, 1)),
                             negative ? TETRO_INT16 : TETRO_UINT16, grid.rows, grid.cols);
        check_view(&view, expected, grid);
    }
}

/* Solves the grid from memory, and as text, where the kernel reads the scanner's cells in place. */
static tetro_result check_grid(TestGrid grid) {
    static Text input;
    static Text expected;
    static Text actual;
    const tetro_result result = reference_result(grid);
    const size_t size = grid.rows * grid.cols * sizeof(int32_t);
    const tetro_grid view = tetro_dense_grid(guarded_copy(grid.cells, size, draw(0, 1)),
                                             TETRO_INT32, grid.rows, grid.cols);
    check_view(&view, &result, grid);
    check_in_16_bits(grid, &result);

    text_clear(&input);
    write_grid(&input, grid);
    FOR_EACH_ISA(isa) {
        for (uint32_t flags = 0; flags <= TETRO_FIND_PLACE; flags++) {
            text_clear(&expected);
            text_printf(&expected, "1@1 %zux%zu ", grid.rows, grid.cols);
            write_result(&expected, flags ? &result : &(tetro_result){.sum = result.sum});
            text_printf(&expected, "end: no error\n");
            const Way way = {{.flags = flags, .isa = (int32_t)isa},
                             .chunk_bytes = draw_size(1, 2 * input.size)};
            transcribe(&way, input.bytes, input.size, &actual);
            CHECK_TEXT(actual.bytes, expected.bytes);
        }
    }
    return result;
}

TEST(orientations_are_the_derived_ones_in_tie_order) {
    Shape shapes[SHAPE_COUNT];
    CHECK(transform_shapes(shapes) == ORIENTATION_COUNT);
    Candidate previous = {.sum = INT64_MIN};
    for (size_t index = ORIENTATION_COUNT; index-- > 0;) {
        Shape shape;
        for (size_t i = 0; i < 4; i++) {
            shape.points[i] = (Point){orientations[index].rows[i], orientations[index].cols[i]};
        }
        size_t matches = 0;
        for (size_t i = 0; i < SHAPE_COUNT; i++) {
            matches += memcmp(&shape, &shapes[i], sizeof shape) == 0;
        }
        CHECK(matches == 1);
        for (size_t i = 0; i < 4; i++) {
            shape.points[i].col += 2;
        }
        keep_better(&previous, 0, shape);
        CHECK(placement_from_cells(0, previous.cells).orientation == index);
    }
}

TEST(pieces_have_their_usual_names_in_every_rotation) {
    static const char *const pictures[] = {"I####....", "O##..##..", "T###..#..", "S.##.##..",
                                           "Z##...##.", "L..#.###.", "J#...###."};
    for (size_t piece = 0; piece < COUNT_OF(pictures); piece++) {
        for (size_t rotations = 0; rotations < 4; rotations++) {
            const TestGrid grid = random_grid(4, 4, 0, 0);
            for (size_t i = 0; i < 8; i++) {
                size_t cell = i;
                for (size_t rotation = 0; rotation < rotations; rotation++) {
                    cell = cell % 4 * 4 + (3 - cell / 4);
                }
                grid.cells[cell] = pictures[piece][1 + i] == '#';
            }
            CHECK(check_grid(grid).piece == pictures[piece][0]);
        }
    }
}

TEST(a_mirrored_piece_is_also_rotated) {
    int32_t cells[] = {0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 2, 3, 4};
    CHECK(check_grid((TestGrid){4, 4, cells}).sum == 10);
}

/* Bounds that need the 16-bit, 32-bit and 64-bit kernels. */
static const Bounds kernel_bounds[] = {{0, 1000}, {-500000, 500000}, {INT32_MIN, INT32_MAX}};

TEST(kernel_finds_each_orientation_at_each_border) {
    for (const Bounds *bounds = kernel_bounds; bounds < kernel_bounds + COUNT_OF(kernel_bounds);
         bounds++) {
        for (const Orientation *piece = orientations; piece < orientations + 19; piece++) {
            for (size_t spot = 0; spot < 9; spot++) {
                const TestGrid grid = random_grid(draw_size(6, 8), draw_size(6, 72), bounds->least,
                                                  bounds->greatest - 1);
                const size_t top = (grid.rows - box_height(piece)) * (spot / 3) / 2;
                const size_t left = (grid.cols - box_width(piece)) * (spot % 3) / 2;
                plant_piece(grid, piece, top, left, bounds->greatest);
                const tetro_result result = check_grid(grid);
                CHECK(result.sum == 4 * (int64_t)bounds->greatest && result.cells[0].row == top);
            }
        }
    }
}

TEST(kernel_is_right_at_every_small_size) {
    for (size_t rows = 1; rows <= 6; rows++) {
        for (size_t cols = (rows + 3) / rows; cols <= 102; cols++) {
            const Bounds bounds = kernel_bounds[draw(0, 2)];
            check_grid(random_grid(rows, cols, bounds.least, bounds.greatest));
            check_grid(random_grid(rows, cols, 0, 1));
            check_grid(random_grid(rows, cols, -3, -1));
        }
    }
}

/* Among zeros, clipped pieces tie with whole ones, and must never be named. */
TEST(kernel_names_only_whole_pieces) {
    for (size_t round = 0; round < 600; round++) {
        const TestGrid grid = random_grid(draw_size(2, 12), draw_size(2, 68), 0, 0);
        for (int64_t peaks = draw(0, 3); peaks > 0; peaks--) {
            const size_t row = draw(0, 1) ? draw_size(0, grid.rows - 1) : grid.rows - 1;
            const size_t col = draw(0, 1) ? draw_size(0, grid.cols - 1) : grid.cols - 1;
            grid.cells[row * grid.cols + col] = round % 2 ? 1 : 1 << 20;
        }
        check_grid(grid);
    }
}

TEST(kernel_is_exact_at_the_extremes_of_each_lane_width) {
    static const int64_t spans[] = {9999,  10000,         NARROW_MAX, NARROW_MAX + 1, 65535,
                                    65536, (1 << 30) - 1, 1 << 30,    INT32_MAX,      UINT32_MAX};
    for (size_t i = 0; i < COUNT_OF(spans); i++) {
        const int64_t starts[] = {0, -1, INT32_MIN, INT32_MAX - spans[i]};
        for (size_t j = 0; j < COUNT_OF(starts); j++) {
            const int64_t greatest = starts[j] + spans[i];
            if (greatest > INT32_MAX) {
                continue;
            }
            const TestGrid grid = random_grid(7, 37, (int32_t)(greatest - 2), (int32_t)greatest);
            grid.cells[draw(0, 36)] = (int32_t)starts[j];
            plant_piece(grid, &orientations[draw(0, 18)], 3, draw_size(0, 33), (int32_t)greatest);
            CHECK(check_grid(grid).sum == 4 * greatest);
        }
    }
}

TEST(kernel_finds_each_orientation_across_each_seam) {
    for (const Orientation *piece = orientations; piece < orientations + 19; piece++) {
        for (size_t back = 0; back <= 4; back++) {
            TestGrid grid = random_grid(TILE_ROWS + draw_size(4, 5), 4, 1, 999);
            plant_piece(grid, piece, TILE_ROWS - back, 0, 1000);
            CHECK(check_grid(grid).sum == 4000);
            grid = random_grid(4, TILE_COLS + draw_size(4, 5), 1, 999);
            plant_piece(grid, piece, 0, TILE_COLS - back, 1000);
            CHECK(check_grid(grid).sum == 4000);
        }
    }
    for (size_t extra = 0; extra <= 8; extra++) {
        check_grid(random_grid(2 * TILE_ROWS - 6 + extra, 1, -9, -1));
        check_grid(random_grid(1, 2 * TILE_COLS - 6 + extra, -9, -1));
    }
}

/* The winner may start above a rival and yet end in a later tile, or lie in a later column. */
TEST(kernel_settles_ties_across_seams) {
    for (size_t round = 0; round < 300; round++) {
        const bool two_tiles_across = round % 20 == 0;
        const TestGrid grid =
            random_grid(TILE_ROWS + 8, two_tiles_across ? TILE_COLS + 20 : 40, 1, 2);
        for (size_t rival = 0; rival < 3; rival++) {
            plant_piece(grid, &orientations[draw(0, 18)], TILE_ROWS - draw_size(0, 5),
                        grid.cols - draw_size(4, 40), 9);
        }
        /* Tiles with other lane widths and biases must still compare. */
        grid.cells[draw(0, 1) ? 0 : grid.rows * grid.cols - 1] = round % 3 ? 1 : -70000;
        check_grid(grid);
    }
    check_grid(random_grid(2 * TILE_ROWS, TILE_COLS + 9, 7, 7));
}

/* Long runs of one tiny shape share a vector routine. Answers between grids break a run. */
TEST(kernel_solves_runs_of_tiny_grids) {
    static Text input;
    static Text expected;
    for (size_t rows = 1; rows <= 33; rows++) {
        for (size_t cols = (rows + 3) / rows; rows * cols <= 34; cols++) {
            text_clear(&input);
            text_clear(&expected);
            for (size_t number = 1, line = 1; number <= 200; number++, line += rows + 1) {
                const bool turned = number == 100;
                const TestGrid grid = random_grid(turned ? cols : rows, turned ? rows : cols, 0,
                                                  number % 2 ? NARROW_MAX : 9);
                write_grid(&input, grid);
                text_printf(&expected, "%zu@%zu %zux%zu ", number, line, grid.rows, grid.cols);
                write_result(&expected, &(tetro_result){.sum = reference_result(grid).sum});
                line += grid.rows - rows;
                if (number == 150 && cols > 1) {
                    text_printf(&input, "9999\n");
                    text_printf(&expected, "150@%zu answer 9999\n", ++line + rows);
                }
            }
            text_printf(&expected, "end: no error\n");
            CHECK_TEXT(solve_every_way(TETRO_LAYOUT_ROWS, 0, input.bytes, input.size),
                       expected.bytes);
        }
    }
}

/* Lays the grid out with a random choice of gaps, directions, order and alignment. */
static void check_laid_out(TestGrid grid, tetro_type type, bool swapped, bool dense) {
    static uint8_t bytes[1 << 18];
    const int64_t size = (int64_t)type_size((int32_t)type);
    const bool transposed = !dense && draw(0, 1);
    const int64_t inner = size + (dense ? 0 : draw(0, 3));
    const int64_t outer = inner * (int64_t)(transposed ? grid.rows : grid.cols) + draw(0, 5);
    tetro_grid view = {.rows = grid.rows,
                       .cols = grid.cols,
                       .row_stride = (transposed ? inner : outer) * (draw(0, 1) ? 1 : -1),
                       .col_stride = (transposed ? outer : inner) * (dense || draw(0, 1) ? 1 : -1),
                       .type = (int32_t)type,
                       .flags = swapped ? TETRO_GRID_SWAPPED : 0};
    const int64_t down = view.row_stride * (int64_t)(grid.rows - 1);
    const int64_t across = view.col_stride * (int64_t)(grid.cols - 1);
    const int64_t origin = -MIN(down, 0) - MIN(across, 0);
    const size_t total = (size_t)(origin + MAX(down, 0) + MAX(across, 0) + size);
    memset(bytes, 0x7F, total);
    for (size_t i = 0; i < grid.rows * grid.cols; i++) {
        uint8_t *const cell = bytes + origin + (int64_t)(i / grid.cols) * view.row_stride +
                              (int64_t)(i % grid.cols) * view.col_stride;
        for (int64_t byte = 0; byte < size; byte++) {
            cell[swapped ? size - 1 - byte : byte] = (uint8_t)((uint64_t)grid.cells[i] >> 8 * byte);
        }
    }
    view.data = (const uint8_t *)guarded_copy(bytes, total, draw(0, 1)) + origin;
    const tetro_result expected = reference_result(grid);
    check_view(&view, &expected, grid);
}

TEST(kernel_reads_every_type_and_stride) {
    static const Bounds ranges[] = {
        {INT8_MIN, INT8_MAX},   {0, UINT8_MAX}, {INT16_MIN, INT16_MAX}, {0, UINT16_MAX},
        {INT32_MIN, INT32_MAX}, {0, INT32_MAX}, {INT32_MIN, INT32_MAX}, {0, INT32_MAX}};
    for (tetro_type type = TETRO_INT8; type <= TETRO_UINT64; type++) {
        for (size_t round = 0; round < 48; round++) {
            const Bounds bounds = round % 2 ? ranges[type - TETRO_INT8] : (Bounds){0, 100};
            const TestGrid grid = random_grid(draw_size(2, round % 8 ? 6 : TILE_ROWS + 9),
                                              draw_size(2, 70), bounds.least, bounds.greatest);
            check_laid_out(grid, type, round % 3 == 2, round % 4 < 2);
        }
    }
}

/* One cell outside 0..NARROW_MAX must be noticed, in any position of a row. */
TEST(kernel_notices_a_lone_cell_that_is_not_narrow) {
    for (size_t cols = 2; cols <= 70; cols++) {
        for (tetro_type type = TETRO_INT8; type <= TETRO_INT64; type += 2) {
            const TestGrid grid = random_grid(2, cols, 0, 100);
            const bool negative = type == TETRO_INT8 || draw(0, 1);
            grid.cells[draw(0, 1) ? draw_size(0, 2 * cols - 1) : cols - 1] = negative ? -1 : 32767;
            check_laid_out(grid, type, false, true);
        }
    }
}

/* Every sum with this cell wraps round to a small one, so only the cell itself can give it away. */
static void check_wrapping_cell(size_t rows, size_t cols, size_t row, size_t col) {
    const TestGrid grid = random_grid(rows, cols, 1, 100);
    grid.cells[row * cols + col] = draw(0, 3) ? UINT16_MAX : -1;
    const tetro_result expected = reference_result(grid);
    check_in_16_bits(grid, &expected);
}

TEST(kernel_notices_a_lone_cell_whose_sums_wrap_round) {
    enum { ROWS = TILE_ROWS + 9, COLS = 70 };
    for (size_t row = 0; row < ROWS; row++) {
        check_wrapping_cell(ROWS, COLS, row, draw_size(0, COLS - 1));
        check_wrapping_cell(8, 2 * TILE_COLS, row % 8, draw_size(TILE_COLS, 2 * TILE_COLS - 1));
    }
    for (size_t col = 0; col < COLS; col++) {
        check_wrapping_cell(ROWS, COLS, draw_size(0, ROWS - 1), col);
    }
}
