/* A fast path that is never taken gives right answers too. So these tests wrap the vector
 * routines to record their use, and check that each kind of input uses exactly those it should. */
#include "support.h"

#include "isas.h"

enum {
    NARROW_SCAN = 1 << 0,
    SIGNED_SCAN = 1 << 1,
    LONG_SCAN = 1 << 2,
    TILES_16 = 1 << 3,
    TILES_32 = 1 << 4,
    TILES_64 = 1 << 5,
    LANES = 1 << 6,
    INTERLEAVING = 1 << 7,
    PADDING = 1 << 8,
    READING_RUNS = 1 << 9,
    READING_STRIDES = 1 << 10,
    COUNTING_DIGITS = 1 << 11
};

static const Routines *real;
static uint32_t used;

/* Any scanner may take a header or a few cells, so it counts only once it takes 100 bytes. */
#define SPY_ON_SCANNER(name, index, bit)                                                           \
    static void name(Scan *scan, Dialect dialect) {                                                \
        const size_t start = scan->at;                                                             \
        real->scanners[index](scan, dialect);                                                      \
        used |= scan->at - start > 100 ? (bit) : 0;                                                \
    }
SPY_ON_SCANNER(scan_narrow, NARROW_SCANNER, NARROW_SCAN)
SPY_ON_SCANNER(scan_signed, SIGNED_SCANNER, SIGNED_SCAN)
SPY_ON_SCANNER(scan_long, LONG_SCANNER, LONG_SCAN)

#define SPY_ON_KERNEL(name, index, bit)                                                            \
    static uint64_t name(const Tile *tile) {                                                       \
        used |= (bit);                                                                             \
        return real->kernels[index].best_sum(tile);                                                \
    }
SPY_ON_KERNEL(best_sum16, 0, TILES_16)
SPY_ON_KERNEL(best_sum32, 1, TILES_32)
SPY_ON_KERNEL(best_sum64, 2, TILES_64)

static void lane_sums(const Lanes *lanes, int64_t sums[MOST_LANES]) {
    used |= LANES;
    real->kernels[0].lane_sums(lanes, sums);
}

static uint32_t interleave(const void *const grids[MOST_LANES], size_t cells, uint16_t *lanes) {
    used |= INTERLEAVING;
    return real->interleave(grids, cells, lanes);
}

static void pad_grid(const uint16_t *cells, size_t rows, size_t cols, const Lanes *shape,
                     uint16_t *padded) {
    used |= PADDING;
    real->pad_grid(cells, rows, cols, shape, padded);
}

static bool read_cells(const Grid *grid, Pitched to, Bounds *range) {
    used |=
        grid->col_stride == (int64_t)type_size(grid->format.type) ? READING_RUNS : READING_STRIDES;
    return real->read_cells(grid, to, range);
}

static size_t count_digits(const uint16_t *cells, size_t count, Bounds *range) {
    used |= COUNTING_DIGITS;
    return real->count_digits(cells, count, range);
}

/* Returns null on a CPU with no vector instruction set. */
static tetro_solver *spying_solver(tetro_layout layout) {
    static Routines spy;
    real = routines_for(TETRO_ISA_AUTO);
    if (real == &scalar_routines) {
        return NULL;
    }
    spy = *real;
    spy.read_cells = read_cells;
    spy.scanners[NARROW_SCANNER] = scan_narrow;
    spy.scanners[SIGNED_SCANNER] = scan_signed;
    spy.scanners[LONG_SCANNER] = scan_long;
    spy.interleave = interleave;
    spy.pad_grid = pad_grid;
    spy.count_digits = count_digits;
    spy.kernels[0].best_sum = best_sum16;
    spy.kernels[1].best_sum = best_sum32;
    spy.kernels[2].best_sum = best_sum64;
    spy.kernels[0].lane_sums = lane_sums;
    substitute_routines(&spy);
    tetro_solver *const solver =
        solver_for(&(Way){.options = {.threads = 1, .layout = (int32_t)layout}});
    substitute_routines(NULL);
    used = 0;
    return solver;
}

static void expect_use(tetro_solver *solver, const char *input, uint32_t wanted) {
    tetro_solver_free(solver);
    CHECK_THAT(used == wanted, "%s used the routines %#x, not %#x", input, used, wanted);
}

TEST(fast_paths_are_taken_for_text) {
    static const struct {
        const char *name;
        size_t sides[2];
        Bounds cells;
        char separator;
        uint32_t uses;
    } kinds[] = {
        {"plain", {40, 40}, {1, 1000}, ' ', NARROW_SCAN | TILES_16},
        {"commas", {40, 40}, {1, 1000}, ',', NARROW_SCAN | TILES_16},
        {"semicolons", {40, 40}, {1, 1000}, ';', NARROW_SCAN | TILES_16},
        {"signed", {40, 40}, {-1000, 1000}, ' ', SIGNED_SCAN | READING_RUNS | TILES_16},
        {"five digits", {40, 40}, {0, 65535}, ' ', SIGNED_SCAN | READING_RUNS | TILES_32},
        {"long", {40, 40}, {INT32_MIN, INT32_MAX}, ' ', LONG_SCAN | READING_RUNS | TILES_64},
        {"small", {4, 4}, {1, 1000}, ' ', NARROW_SCAN | INTERLEAVING | LANES},
        {"mixed", {4, 5}, {1, 1000}, ' ', NARROW_SCAN | PADDING | INTERLEAVING | LANES},
    };
    static Text input;
    static Text transcript;
    tetro_solver *solver = NULL;
    for (size_t index = 0; index < COUNT_OF(kinds) && (solver = spying_solver(TETRO_LAYOUT_ROWS));
         index++) {
        text_clear(&input);
        for (size_t grid = 0; grid < (kinds[index].sides[0] > 4 ? 1 : MOST_LANES); grid++) {
            const size_t side = kinds[index].sides[grid % 2];
            write_grid(&input, random_grid(side, side, kinds[index].cells.least,
                                           kinds[index].cells.greatest));
        }
        for (size_t at = 0; at < input.size; at++) {
            input.bytes[at] =
                (char)(input.bytes[at] == ' ' ? kinds[index].separator : input.bytes[at]);
        }
        CHECK(transcribe_with(solver, &(Way){0}, input.bytes, input.size, &transcript) == TETRO_OK);
        expect_use(solver, kinds[index].name, kinds[index].uses);
    }
}

TEST(fast_paths_are_taken_for_labelled_rows) {
    static Text table;
    static Text transcript;
    text_clear(&table);
    text_printf(&table, ",a,b\n");
    for (size_t row = 0; row < 20; row++) {
        text_printf(&table, "row %zu,1000,2000\n", row);
    }
    tetro_solver *const solver = spying_solver(TETRO_LAYOUT_BARE);
    if (solver) {
        CHECK(transcribe_with(solver, &(Way){0}, table.bytes, table.size, &transcript) == TETRO_OK);
        expect_use(solver, "a table", NARROW_SCAN | TILES_16);
    }
}

static int stop_at_first_result(void *context, const tetro_event *event) {
    (void)context;
    return event->kind == TETRO_EVENT_RESULT;
}

TEST(fast_paths_frame_a_run_of_grids_as_one_item) {
    static Text batch;
    text_clear(&batch);
    for (size_t grid = 0; grid < 100; grid++) {
        write_grid(&batch, random_grid(4, 4, 1, 1000));
    }
    tetro_solver *const solver = solver_for(&(Way){.options = {.threads = 1}});
    CHECK(tetro_solve_buffer(solver, batch.bytes, batch.size, stop_at_first_result, NULL) ==
          TETRO_CANCELLED);
    const size_t items = solver->slots[0].items.count;
    tetro_solver_free(solver);
    CHECK_THAT(items == 1, "%zu items", items);
}

TEST(fast_paths_are_taken_for_arrays) {
    enum { COUNT = MOST_LANES, SIDE = 40 };
    static const int16_t cells[COUNT * SIDE * SIDE];
    static const struct {
        const char *name;
        uint64_t rows, cols;
        int64_t row_step, col_step, grid_step;
        size_t count;
        uint32_t uses;
    } kinds[] = {
        {"in place", SIDE, SIDE, SIDE, 1, 0, 1, TILES_16},
        {"by columns", SIDE, SIDE, 1, SIDE, 0, 1, TILES_16},
        {"tall", 2000, 4, 4, 1, 0, 1, INTERLEAVING | LANES},
        {"small", 4, 4, 4, 1, 16, COUNT, INTERLEAVING | LANES},
        {"interleaved", SIDE, SIDE, COUNT, (int64_t)COUNT * SIDE, 1, COUNT, READING_RUNS | LANES},
    };
    tetro_solver *solver = NULL;
    for (size_t index = 0; index < COUNT_OF(kinds) && (solver = spying_solver(TETRO_LAYOUT_ROWS));
         index++) {
        const tetro_grid first = {cells,
                                  kinds[index].rows,
                                  kinds[index].cols,
                                  2 * kinds[index].row_step,
                                  2 * kinds[index].col_step,
                                  TETRO_INT16,
                                  0};
        int64_t sums[COUNT];
        CHECK(tetro_solve_stack(solver, &first, kinds[index].count, 2 * kinds[index].grid_step,
                                sums) == TETRO_OK);
        expect_use(solver, kinds[index].name, kinds[index].uses);
    }
}

TEST(fast_paths_are_taken_by_the_validator) {
    static Text test;
    text_clear(&test);
    write_grid(&test, random_grid(40, 40, 1, 1000));
    tetro_solver *const solver = spying_solver(TETRO_LAYOUT_ROWS);
    if (solver) {
        const tetro_input input = {.data = test.bytes, .size = test.size};
        CHECK(tetro_validate(solver, &input, NULL, NULL) == TETRO_OK);
        expect_use(solver, "a test", NARROW_SCAN | COUNTING_DIGITS);
    }
}
