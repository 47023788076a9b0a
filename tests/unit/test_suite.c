/* The generated test set must expose each of these deliberately faulty solvers. */
#include "support.h"

#include "tool/testing/suite.h"

static int32_t cell(TestGrid grid, int64_t row, int64_t col) {
    return grid.cells[row * (int64_t)grid.cols + col];
}

static bool inside(TestGrid grid, int64_t row, int64_t col) {
    return row >= 0 && col >= 0 && row < (int64_t)grid.rows && col < (int64_t)grid.cols;
}

/* ---- A solver that tries the 19 orientations, with faults to switch on ---- */

enum { TOP = 1, BOTTOM = 2, LEFT = 4, RIGHT = 8, EVERYWHERE = 16 };

typedef struct {
    uint32_t dropped;    /* a bit for each orientation */
    uint32_t dropped_at; /* when the piece touches these borders */
    bool inner_starts_only;
    bool rows_wrap;
    size_t array_side; /* if not 0, cells beyond it are lost */
} Faults;

static int64_t try_piece(TestGrid grid, Faults faults, size_t index, int64_t row, int64_t col) {
    const Orientation *const piece = &orientations[index];
    const int64_t rows = (int64_t)grid.rows;
    const int64_t cols = (int64_t)grid.cols;
    const int64_t side = (int64_t)faults.array_side;
    uint32_t touched = EVERYWHERE;
    bool has_inner_cell = false;
    int64_t sum = 0;
    for (size_t i = 0; i < 4; i++) {
        const int64_t r = row + piece->rows[i];
        const int64_t c = col + piece->cols[i];
        const bool in_memory = r * cols + c >= 0 && r * cols + c < rows * cols;
        if (!(faults.rows_wrap ? in_memory : inside(grid, r, c)) || (side && MAX(r, c) >= side)) {
            return 0;
        }
        const uint32_t borders = (r == 0 ? TOP : 0U) | (r == rows - 1 ? BOTTOM : 0U) |
                                 (c == 0 ? LEFT : 0U) | (c == cols - 1 ? RIGHT : 0U);
        touched |= borders;
        has_inner_cell |= !borders;
        sum += cell(grid, r, c);
    }
    const bool dropped = faults.dropped >> index & 1 && touched & faults.dropped_at;
    return dropped || (faults.inner_starts_only && !has_inner_cell) ? 0 : sum;
}

static int64_t solve_with(TestGrid grid, Faults faults) {
    int64_t best = 0;
    for (size_t i = 0; i < grid.rows * grid.cols * ORIENTATION_COUNT; i++) {
        const size_t start = i / ORIENTATION_COUNT;
        const int64_t sum = try_piece(grid, faults, i % ORIENTATION_COUNT,
                                      (int64_t)(start / grid.cols), (int64_t)(start % grid.cols));
        best = MAX(best, sum);
    }
    return best;
}

static int64_t swap_sides(TestGrid grid, Faults faults) {
    return solve_with((TestGrid){grid.cols, grid.rows, grid.cells}, faults);
}

static int64_t stop_at_the_shorter_side(TestGrid grid, Faults faults) {
    faults.array_side = MIN(grid.rows, grid.cols);
    return solve_with(grid, faults);
}

/* Rotates the board within one square array, and does not clear what the rotation leaves over. */
static int64_t keep_leftovers(TestGrid grid, bool clockwise) {
    static int32_t board[100 * 100];
    const size_t side = MAX(grid.rows, grid.cols);
    memset(board, 0, sizeof board);
    for (size_t pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < grid.rows * grid.cols; i++) {
            const size_t row = i / grid.cols;
            const size_t col = i % grid.cols;
            const size_t rotated =
                clockwise ? col * side + (grid.rows - 1 - row) : (grid.cols - 1 - col) * side + row;
            board[pass ? rotated : row * side + col] = grid.cells[i];
        }
    }
    return solve_with((TestGrid){side, side, board}, (Faults){0});
}

/* ---- Solvers that grow a piece cell by cell ---- */

typedef struct {
    bool greedy; /* takes only the best cell next to the piece */
    bool revisits;
    bool diagonals;
} Growth;

static bool may_add(Growth growth, const int64_t piece[][2], size_t size, int64_t row,
                    int64_t col) {
    bool adjacent = false;
    for (size_t i = 0; i < size; i++) {
        const int64_t down = (row - piece[i][0]) * (row - piece[i][0]);
        const int64_t across = (col - piece[i][1]) * (col - piece[i][1]);
        if (down + across == 0 && !growth.revisits) {
            return false;
        }
        adjacent |= down + across == 1 || (growth.diagonals && down + across == 2);
    }
    return adjacent;
}

// NOLINTNEXTLINE(misc-no-recursion)
static int64_t grow(TestGrid grid, Growth growth, int64_t piece[4][2], size_t size) {
    int64_t best = 0;
    int32_t best_cell = 0;
    for (int64_t i = 0; i < 49 && size < 4; i++) {
        const int64_t row = piece[0][0] + i / 7 - 3;
        const int64_t col = piece[0][1] + i % 7 - 3;
        if (inside(grid, row, col) && may_add(growth, (const int64_t(*)[2])piece, size, row, col) &&
            (!growth.greedy || cell(grid, row, col) > best_cell)) {
            piece[size][0] = row;
            piece[size][1] = col;
            best_cell = cell(grid, row, col);
            const int64_t sum = best_cell + grow(grid, growth, piece, size + 1);
            best = growth.greedy ? sum : MAX(best, sum);
        }
    }
    return best;
}

static int64_t solve_by_growing(TestGrid grid, Growth growth) {
    int64_t best = 0;
    for (size_t i = 0; i < grid.rows * grid.cols; i++) {
        int64_t piece[4][2] = {{(int64_t)(i / grid.cols), (int64_t)(i % grid.cols)}};
        const int64_t sum = grid.cells[i] + grow(grid, growth, piece, 1);
        best = MAX(best, sum);
    }
    return best;
}

/* ---- The suite ---- */

typedef struct {
    SuiteTest test;
    TestGrid grid;
    int64_t answer;
} Loaded;

/* Moves to the next test with `word` in its name. */
static bool next_test(size_t *index, uint64_t seed, const char *word, Loaded *loaded) {
    static int32_t cells[SUITE_LARGEST_SIDE * SUITE_LARGEST_SIDE];
    while (suite_test((*index)++, seed, &loaded->test)) {
        if (strstr(loaded->test.name, word)) {
            suite_test_cells(&loaded->test, cells);
            loaded->grid = (TestGrid){loaded->test.recipe.rows, loaded->test.recipe.cols, cells};
            loaded->answer = solve_with(loaded->grid, (Faults){0});
            return true;
        }
    }
    return false;
}

/* Some test that is named for the mistake must expose it, and be small if `most_cells` says so. */
#define CHECK_EXPOSED(word, most_cells, solve, ...)                                                \
    do {                                                                                           \
        bool exposed = false;                                                                      \
        Loaded loaded;                                                                             \
        for (size_t index = 0; !exposed && next_test(&index, seed, word, &loaded);) {              \
            exposed = loaded.grid.rows * loaded.grid.cols <= (most_cells) &&                       \
                      solve(loaded.grid, __VA_ARGS__) != loaded.answer;                            \
        }                                                                                          \
        CHECK_THAT(exposed, "seed %d: no test named %s exposes %s", (int)seed, word,               \
                   #__VA_ARGS__);                                                                  \
    } while (0)

enum { SMALL = 399 };

TEST(suite_exposes_each_orientation_dropped_at_each_border) {
    static const char *const spots[] = {"-top", "-bottom", "-left", "-right", "-inside"};
    for (uint64_t seed = 1; seed <= 3; seed++) {
        for (uint32_t dropped = 1; dropped < 1U << ORIENTATION_COUNT; dropped *= 2) {
            for (uint32_t i = 0; i < COUNT_OF(spots); i++) {
                CHECK_EXPOSED(spots[i], SMALL, solve_with,
                              (Faults){dropped, .dropped_at = 1U << i});
            }
        }
    }
}

TEST(suite_exposes_each_other_mistake) {
    for (uint64_t seed = 1; seed <= 20; seed++) {
        CHECK_EXPOSED("missing-I", SMALL, solve_with, (Faults){.inner_starts_only = true});
        CHECK_EXPOSED("swapped-sides-4x", SMALL, swap_sides, (Faults){0});
        CHECK_EXPOSED("swapped-sides-13x", SMALL, swap_sides, (Faults){0});
        CHECK_EXPOSED("swapped-sides-4x", SMALL, stop_at_the_shorter_side, (Faults){0});
        CHECK_EXPOSED("swapped-sides-13x", SMALL, stop_at_the_shorter_side, (Faults){0});
        CHECK_EXPOSED("leftover-cells-4x", SMALL, keep_leftovers, true);
        CHECK_EXPOSED("leftover-cells-4x", SMALL, keep_leftovers, false);
        CHECK_EXPOSED("leftover-cells-1", SMALL, keep_leftovers, true);
        CHECK_EXPOSED("leftover-cells-1", SMALL, keep_leftovers, false);
        CHECK_EXPOSED("greedy", SMALL, solve_by_growing, (Growth){.greedy = true});
        CHECK_EXPOSED("cell-counted-twice", SMALL, solve_by_growing, (Growth){.revisits = true});
        CHECK_EXPOSED("disconnected", SMALL, solve_by_growing, (Growth){.diagonals = true});
        CHECK_EXPOSED("wrapped-rows", SMALL, solve_with, (Faults){.rows_wrap = true});
        CHECK_EXPOSED("arrays-4x500", 2000, solve_with, (Faults){.array_side = 499});
        CHECK_EXPOSED("arrays-500x4", 2000, solve_with, (Faults){.array_side = 499});
    }
}

/* A solver that clears a whole array of marks at each start does this much work. A judge allows
 * about a billion steps. */
static int64_t run_out_of_time(TestGrid grid, Faults faults) {
    const uint64_t cells = grid.rows * grid.cols;
    return cells * cells > 1000000000 ? -1 : solve_with(grid, faults);
}

TEST(suite_has_full_size_tests_for_small_arrays_and_slow_solvers) {
    const uint64_t seed = 1;
    CHECK_EXPOSED("arrays-500x500", 250000, solve_with, (Faults){.array_side = 499});
    CHECK_EXPOSED("too-slow-equal", 250000, run_out_of_time, (Faults){0});
}

/* Otherwise the checks above would pass on faults in the faulty solvers themselves. */
TEST(suite_accepts_those_solvers_with_their_faults_off) {
    Loaded loaded;
    size_t count = 0;
    size_t large = 0;
    for (size_t index = 0; next_test(&index, 1, "", &loaded); count++) {
        if (loaded.grid.rows * loaded.grid.cols > SMALL) {
            large++;
            continue;
        }
        CHECK(loaded.answer == reference_result(loaded.grid).sum);
        CHECK(loaded.answer == solve_by_growing(loaded.grid, (Growth){0}));
    }
    CHECK(count <= 200 && large >= 4 && large <= 10);
}
