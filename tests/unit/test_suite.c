/* The generated test set must expose each deliberately faulty solver, with every seed. */
#include "support.h"

#include "../tools/mistakes.h"
#include "tool/gen/suite.h"

#define JUDGE_LIMITS ((Limits){{4, 500}, {1, 1000}})

/* The faulty solvers are slow, so most checks use only the tests of at most SMALL cells. */
enum { SMALL = 399, SEEDS = 20 };

static Suite suite;

typedef struct {
    const SuiteTest *test;
    Puzzle puzzle;
    int64_t answer;
} Loaded;

/* Moves to the next test with `word` in its name and at most `most_cells` cells, and solves it. */
static bool next_test(size_t *index, const char *word, size_t most_cells, Loaded *loaded) {
    static int32_t cells[500 * 500];
    while (*index < suite.count) {
        const SuiteTest *const test = loaded->test = &suite.tests[(*index)++];
        if (strstr(test->name, word) &&
            (size_t)test->recipe.rows * test->recipe.cols <= most_cells) {
            Board board = {.cells = cells};
            suite_test_board(test, &board);
            loaded->puzzle = (Puzzle){board.rows, board.cols, cells};
            const tetro_grid grid = tetro_dense_grid(cells, TETRO_INT32, board.rows, board.cols);
            tetro_solver *solver = NULL;
            tetro_result result;
            CHECK(tetro_solver_new(NULL, &solver) == TETRO_OK);
            CHECK(tetro_solve_grid(solver, &grid, &result) == TETRO_OK);
            tetro_solver_free(solver);
            loaded->answer = result.sum;
            return true;
        }
    }
    return false;
}

/* Some test that is named for the mistake must expose it. */
static void check_exposed(Mistake mistake, size_t most_cells) {
    Loaded loaded;
    for (size_t index = 0; next_test(&index, mistake.test, most_cells, &loaded);) {
        if (mistake.solve(loaded.puzzle, &mistake.faults) != loaded.answer) {
            return;
        }
    }
    fail_test(__FILE__, __LINE__, "seed %d, cells from %d: no test named %s exposes %s (%x, %d)",
              (int)suite.seed, suite.limits.cells.least, mistake.test, mistake.name,
              ~mistake.faults.spared, (int)mistake.faults.window);
}

static void check_each_mistake(size_t most_cells) {
    for (const Mistake *mistake = mistakes; mistake->name; mistake++) {
        check_exposed(*mistake, most_cells);
    }
}

TEST(suite_exposes_each_mistake_with_each_seed) {
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        suite_plan(&suite, JUDGE_LIMITS, seed);
        check_each_mistake(SMALL);
    }
}

TEST(suite_exposes_each_mistake_within_other_limits) {
    static const struct {
        Limits limits;
        size_t most_cells;
    } cases[] = {
        {{{4, 20}, {1, 50}}, SMALL},
        {{{1, 20}, {0, INT32_MAX}}, SMALL},
        {{{9, 25}, {951, 1000}}, 600},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Fault fault;
        CHECK(limits_allow_traps(cases[i].limits, &fault));
        for (uint64_t seed = 1; seed <= 3; seed++) {
            suite_plan(&suite, cases[i].limits, seed);
            check_each_mistake(cases[i].most_cells);
        }
    }
    suite_plan(&suite, (Limits){{4, 20}, {INT32_MIN, INT32_MAX}}, 1);
    check_exposed((Mistake){"zero", "negative", solve_by_table, {.starts_at_zero = true}}, SMALL);
}

static void check_orientation(size_t index) {
    static const struct {
        const char *test;
        Faults faults;
    } cases[] = {
        {"-top", {.dropped_at = TOP}},
        {"-bottom", {.dropped_at = BOTTOM}},
        {"-left", {.dropped_at = LEFT}},
        {"-right", {.dropped_at = RIGHT}},
        {"-inside", {.dropped_at = EVERYWHERE}},
        {"near-miss", {.rereads = true}},
        {"wrapped-top-bottom", {.wraps_at = TOP}},
        {"wrapped-top-bottom", {.wraps_at = BOTTOM}},
        {"wrapped-left-right", {.wraps_at = LEFT}},
        {"wrapped-left-right", {.wraps_at = RIGHT}},
        {"wrapped-row-ends", {.rows_wrap = true}},
    };
    const Orientation *const piece = &orientations[index];
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Faults faults = cases[i].faults;
        faults.spared = ~(1U << index);
        /* A bar that lies along the edge is still a bar on the other side. */
        const bool harmless =
            (faults.wraps_at & (TOP | BOTTOM) && box_height(piece) == 1) ||
            ((faults.wraps_at & (LEFT | RIGHT) || faults.rows_wrap) && box_width(piece) == 1);
        if (!harmless) {
            check_exposed((Mistake){piece->name, cases[i].test, solve_by_table, faults}, SMALL);
        }
    }
}

TEST(suite_exposes_a_mistake_in_any_one_orientation) {
    const Limits tightest = {{4, 20}, {1, TRAP_VALUES}};
    for (size_t index = 0; index < ORIENTATION_COUNT; index++) {
        suite_plan(&suite, index % 2 == 0 ? JUDGE_LIMITS : tightest, (uint64_t)draw(1, 1000));
        check_orientation(index);
    }
}

TEST(suite_exposes_each_loose_choice_from_a_window) {
    static const uint32_t left_out[][2] = {{1, 4}, {1, 3}, {1, 5}, {0, 4}, {2, 4}};
    suite_plan(&suite, JUDGE_LIMITS, (uint64_t)draw(1, 1000));
    for (size_t i = 0; i < 2 * COUNT_OF(left_out); i++) {
        const Faults faults = {.window = 1 + 6 * left_out[i / 2][0] + left_out[i / 2][1],
                               .upright = i % 2};
        check_exposed((Mistake){"a window", "window", solve_by_windows, faults}, SMALL);
    }
}

TEST(suite_has_near_misses_before_and_after_the_winner) {
    suite_plan(&suite, JUDGE_LIMITS, (uint64_t)draw(1, 1000));
    Loaded loaded;
    size_t count = 0;
    for (size_t index = 0; next_test(&index, "near-miss", SMALL, &loaded); count++) {
        const Puzzle whole = loaded.puzzle;
        const int64_t rows = whole.rows / 3;
        const Puzzle before = {rows, whole.cols, whole.cells};
        const Puzzle after = {rows, whole.cols, whole.cells + (whole.rows - rows) * whole.cols};
        CHECK(solve_by_table(before, &(Faults){0}) == loaded.answer - 1);
        CHECK(solve_by_table(after, &(Faults){0}) == loaded.answer - 1);
    }
    CHECK(count == ORIENTATION_COUNT);
}

TEST(suite_has_full_size_tests_for_small_arrays_and_slow_solvers) {
    static const char *const names[] = {"arrays-4x500", "arrays-500x4", "arrays-500x500"};
    suite_plan(&suite, JUDGE_LIMITS, 1);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        check_exposed((Mistake){"499", names[i], solve_by_table, {.array_side = 499}}, SIZE_MAX);
    }
    Loaded loaded;
    CHECK(next_test(&(size_t){0}, "too-slow-equal-500x500", SIZE_MAX, &loaded));
}

/* A solver that was wrong by accident would pass the checks above, whatever the tests held. */
TEST(suite_accepts_those_solvers_with_their_faults_off) {
    suite_plan(&suite, JUDGE_LIMITS, 1);
    Loaded loaded;
    size_t small = 0;
    for (size_t index = 0; next_test(&index, "", SMALL, &loaded); small++) {
        CHECK(loaded.answer == solve_by_table(loaded.puzzle, &(Faults){0}));
        CHECK(loaded.answer == solve_by_growing(loaded.puzzle, &(Faults){0}));
        /* Leaving out the first two cells gives a real piece. */
        CHECK(loaded.answer == solve_by_windows(loaded.puzzle, &(Faults){.window = 2}));
    }
    CHECK(suite.count <= 250 && suite.count - small <= 10);
}

static void check_within(const Board *board, Limits limits) {
    CHECK(board_size(board) >= 4);
    CHECK(nearest_within(limits.sides, board->rows) == (int32_t)board->rows);
    CHECK(nearest_within(limits.sides, board->cols) == (int32_t)board->cols);
    for (size_t i = 0; i < board_size(board); i++) {
        CHECK(nearest_within(limits.cells, board->cells[i]) == board->cells[i]);
    }
}

/* `tetro stress` accepts limits that leave no room for the planted cases. */
TEST(suite_and_random_grids_keep_within_any_limits) {
    static const Limits cases[] = {
        {{1, 2}, {0, 0}},
        {{1, 5}, {-1, 0}},
        {{3, 3}, {INT32_MAX - 2, INT32_MAX}},
        {{1, 30}, {INT32_MIN, INT32_MAX}},
        {{7, 8}, {INT32_MIN, INT32_MIN}},
    };
    static int32_t cells[30 * 30];
    Board board = {.cells = cells};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        suite_plan(&suite, cases[i], (uint64_t)draw(1, 1000));
        CHECK(suite.count <= SUITE_MOST_TESTS);
        for (size_t index = 0; index < suite.count; index++) {
            suite_test_board(&suite.tests[index], &board);
            check_within(&board, cases[i]);
            board_set_shape(&board, cases[i].sides, draw(1, 8), draw(1, 8));
            fill_at_random(&board, cases[i].cells, suite.seed, index);
            check_within(&board, cases[i]);
        }
    }
}
