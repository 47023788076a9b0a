/* The list of the suite's tests, and how each is fitted to a problem's limits. */
#include "tool/gen/suite.h"

#include "tool/io/words.h"

#include <inttypes.h>

/* Small tests are designed with sides from 4 to 20. Where the least side is above 4, all of them
 * grow by the difference. FULL stands for the greatest side. */
enum { DESIGNED_LEAST = 4, DESIGNED_GREATEST = WRAP_LENGTH, FULL = 0 };

static int32_t side_growth(Limits limits) {
    return MAX(limits.sides.least - DESIGNED_LEAST, 0);
}

bool limits_allow_tests(Limits limits, Fault *fault) {
    if (limits.sides.greatest < 2) {
        return fault_at(fault, 0, 0, "--sides allows no grid: one needs 4 cells");
    }
    return limits.sides.least <= SUITE_LARGEST_SIDE - DESIGNED_GREATEST ||
           fault_at(fault, 0, 0, "--sides must start at %d or below, or every test would be huge",
                    SUITE_LARGEST_SIDE - DESIGNED_GREATEST);
}

bool limits_allow_traps(Limits limits, Fault *fault) {
    const int64_t needed = (int64_t)DESIGNED_GREATEST + side_growth(limits);
    if (limits.sides.greatest < needed || bounds_span(limits.cells) + 1 < TRAP_VALUES) {
        return fault_at(fault, 0, 0,
                        "the limits are too tight: the suite's traps need --sides to allow "
                        "%d..%" PRId64 ", and --cells at least %d values",
                        DESIGNED_LEAST + side_growth(limits), needed, TRAP_VALUES);
    }
    return limits_allow_tests(limits, fault);
}

/* ---- Planning ---- */

typedef struct {
    const char *mistake; /* that it catches; this starts its name */
    uint32_t rows;
    uint32_t cols;
    Family family;
    uint32_t variant;
    Trap trap;
} TestDesign;

static Recipe fit_to_limits(Limits limits, const TestDesign *design) {
    const int64_t most_cells = (int64_t)SUITE_LARGEST_SIDE * SUITE_LARGEST_SIDE;
    const int64_t rows = (int64_t)design->rows + side_growth(limits);
    const int64_t cols = (int64_t)design->cols + side_growth(limits);
    const int64_t full = design->rows == design->cols
                             ? SUITE_LARGEST_SIDE
                             : MIN(most_cells / MAX(rows, cols), TETRO_MAX_COLS);
    Board shape;
    board_set_shape(&shape, limits.sides, design->rows == FULL ? full : rows,
                    design->cols == FULL ? full : cols);
    return (Recipe){design->family, shape.rows, shape.cols, limits.cells};
}

static SuiteTest *add_test(Suite *suite, const TestDesign *design, Words name) {
    SuiteTest *const test = &suite->tests[suite->count++];
    *test = (SuiteTest){.recipe = fit_to_limits(suite->limits, design),
                        .trap = design->trap,
                        .variant = design->variant,
                        .random = {suite->seed}};
    snprintf(test->name, sizeof test->name, "%.*s", (int)sizeof test->name - 1, name.text);
    for (const char *letter = test->name; *letter; letter++) {
        test->random.state = random_next(&test->random) ^ (uint8_t)*letter;
    }
    suite->most_cells = MAX(suite->most_cells, (size_t)test->recipe.rows * test->recipe.cols);
    return test;
}

static SuiteTest *add_named_by_size(Suite *suite, const TestDesign *design) {
    const Recipe recipe = fit_to_limits(suite->limits, design);
    return add_test(suite, design, words_of("%s-%ux%u", design->mistake, recipe.rows, recipe.cols));
}

/* Each orientation is the only winner in each position. */
static void add_missing(Suite *suite) {
    static const char *const positions[GRID_POSITIONS] = {"top-left",    "top",    "top-right",
                                                          "left",        "inside", "right",
                                                          "bottom-left", "bottom", "bottom-right"};
    for (uint32_t variant = 0; variant < ORIENTATION_COUNT * GRID_POSITIONS; variant++) {
        /* Six is the least side on which a bar can keep off both borders. */
        const TestDesign design = {"missing",     6 + variant % 3, 6 + variant % 4,
                                   FAMILY_BORDER, variant,         TRAP_NONE};
        add_test(suite, &design,
                 words_of("%s-%s-%s", design.mistake,
                          orientations[variant % ORIENTATION_COUNT].name,
                          positions[variant / ORIENTATION_COUNT]));
    }
}

static const TestDesign single_designs[] = {
    {"swapped-sides", 4, 13, FAMILY_FAR_END, .variant = 3},
    {"swapped-sides", 13, 4, FAMILY_FAR_END, .variant = 10},
    {"leftover-cells", 4, 11, FAMILY_DASHES, .variant = 0},
    {"leftover-cells", 4, 12, FAMILY_DASHES, .variant = 1},
    {"leftover-cells", 11, 4, FAMILY_DASHES, .variant = 0},
    {"leftover-cells", 12, 4, FAMILY_DASHES, .variant = 1},
    {"greedy", 6, 9, FAMILY_GREEDY, .variant = 0},
    {"greedy", 9, 6, FAMILY_GREEDY, .variant = 1},
    {"cell-counted-twice", 6, 6, .family = FAMILY_PEAK},
    {"disconnected", 6, 7, FAMILY_DIAGONAL, .variant = 0},
    {"disconnected", 7, 6, FAMILY_DIAGONAL, .variant = 1},
    {"wrapped-rows", 4, 4, .family = FAMILY_WRAP},
    {"wrapped-rows", 5, 8, .family = FAMILY_WRAP},
    {"too-small-arrays", FULL, FULL, FAMILY_FAR_END, .variant = 3},
    {"too-small-arrays", 4, FULL, FAMILY_FAR_END, .variant = 7},
    {"too-small-arrays", FULL, 4, FAMILY_FAR_END, .variant = 12},
    {"too-slow-equal", FULL, FULL, .family = FAMILY_EQUAL},
    {"too-slow-rising", FULL, FULL, .family = FAMILY_RISING},
    {"too-slow-uniform", FULL, FULL, .family = FAMILY_UNIFORM},
    {"smallest", 4, 4, .family = FAMILY_UNIFORM},
    {"smallest", 4, 5, .family = FAMILY_UNIFORM},
    {"smallest", 5, 4, .family = FAMILY_UNIFORM},
    {"window", 5, 19, .variant = 0, TRAP_WINDOWS},
    {"window", 19, 5, .variant = 1, TRAP_WINDOWS},
    {"wrong-shape", 19, 20, .trap = TRAP_CLUMPS},
    {"wrong-shape", 20, 19, .trap = TRAP_CLUMPS},
    {"far-from-largest", 13, 15, .variant = 4, TRAP_LONE_PEAK},
    {"far-from-largest", 15, 13, .variant = 11, TRAP_LONE_PEAK},
    {"far-from-largest", 19, 20, .variant = 8, TRAP_MANY_PEAKS},
    {"far-from-largest", 20, 19, .variant = 5, TRAP_MANY_PEAKS},
    {"near-miss", FULL, FULL, .variant = 13, TRAP_NEAR_MISS},
};

static void add_wrapped(Suite *suite) {
    static const TestDesign wrappings[] = {
        {"wrapped-top-bottom", WRAP_DEPTH, WRAP_LENGTH, .trap = TRAP_TOP_BOTTOM},
        {"wrapped-left-right", WRAP_LENGTH, WRAP_DEPTH, .trap = TRAP_LEFT_RIGHT},
        {"wrapped-row-ends", WRAP_LENGTH, WRAP_DEPTH, .trap = TRAP_ROW_ENDS},
    };
    for (size_t i = 0; i < COUNT_OF(wrappings); i++) {
        for (TestDesign design = wrappings[i]; design.variant < WRAP_PARTS; design.variant++) {
            add_test(suite, &design, words_of("%s-%u", design.mistake, design.variant + 1));
        }
    }
}

static SuiteTest *add_near_miss(Suite *suite, const char *mistake, uint32_t index) {
    const Orientation *const piece = named_orientation(index);
    const TestDesign design = {mistake, near_miss_side(box_height(piece)),
                               near_miss_side(box_width(piece)), .variant = index, TRAP_NEAR_MISS};
    return add_test(suite, &design, words_of("%s-%s", mistake, piece->name));
}

/* These grids have only two consecutive values, so pruning that is off by one loses the winner. A
 * program may prune by the problem's greatest cell and not the grid's, so a path, a T and a square
 * each get the two greatest values. */
static void add_tight_bounds(Suite *suite) {
    enum { ANYWHERE, TOP, BOTTOM };
    static const struct {
        uint32_t orientation;
        uint32_t level;
    } tight[] = {{0, ANYWHERE},  {1, ANYWHERE},  {2, TOP},      {3, TOP},       {4, ANYWHERE},
                 {5, ANYWHERE},  {6, ANYWHERE},  {7, ANYWHERE}, {10, ANYWHERE}, {11, TOP},
                 {14, ANYWHERE}, {16, ANYWHERE}, {17, BOTTOM}};
    const Bounds cells = suite->limits.cells;
    for (size_t i = 0; i < COUNT_OF(tight); i++) {
        SuiteTest *const test = add_near_miss(suite, "tight-bound", tight[i].orientation);
        int64_t low = random_between(&test->random, cells.least, (int64_t)cells.greatest - 1);
        if (tight[i].level != ANYWHERE) {
            low = tight[i].level == TOP ? (int64_t)cells.greatest - 1 : cells.least;
        }
        test->recipe.cells = (Bounds){nearest_within(cells, low), nearest_within(cells, low + 1)};
    }
}

/* For mistakes that the judge's own limits cannot show. */
static void add_beyond_the_judge(Suite *suite) {
    static const uint32_t thin[][2] = {{1, 4}, {4, 1}, {1, 9}, {9, 1}, {2, 2}, {2, 3},
                                       {3, 2}, {2, 7}, {7, 2}, {3, 3}, {3, 8}, {8, 3}};
    const Limits limits = suite->limits;
    for (size_t i = 0; i < COUNT_OF(thin); i++) {
        if ((int32_t)MIN(thin[i][0], thin[i][1]) >= limits.sides.least) {
            add_named_by_size(
                suite, &(TestDesign){"thin", thin[i][0], thin[i][1], .family = FAMILY_UNIFORM});
        }
    }
    for (uint32_t index = 2; index <= 3 && limits.cells.least < 0; index++) {
        add_near_miss(suite, "negative", index)->recipe.cells.greatest =
            MIN(limits.cells.greatest, -1);
    }
}

void suite_plan(Suite *suite, Limits limits, uint64_t seed) {
    suite->limits = limits;
    suite->seed = seed;
    suite->count = 0;
    suite->most_cells = 0;
    add_missing(suite);
    for (size_t i = 0; i < COUNT_OF(single_designs); i++) {
        add_named_by_size(suite, &single_designs[i]);
    }
    add_named_by_size(suite, &(TestDesign){"lowest", 5, 5, .family = FAMILY_EQUAL})
        ->recipe.cells.greatest = limits.cells.least;
    add_wrapped(suite);
    for (uint32_t index = 0; index < ORIENTATION_COUNT; index++) {
        add_near_miss(suite, "near-miss", index);
    }
    add_tight_bounds(suite);
    add_beyond_the_judge(suite);
}

/* ---- Cells ---- */

void suite_test_board(const SuiteTest *test, Board *board) {
    Random random = test->random;
    board->rows = test->recipe.rows;
    board->cols = test->recipe.cols;
    if (test->trap == TRAP_NONE) {
        board_generate(board, test->recipe.family, test->recipe.cells, &random, test->variant);
    } else {
        lay_trap(board, test->trap, test->recipe.cells, &random, test->variant);
    }
}

/* Two to five consecutive values: the least allowed, the greatest, those round zero, or any. */
static Bounds few_values(Bounds cells, Random *random) {
    const int64_t span = random_between(random, 1, 4);
    const int64_t anywhere = random_between(random, cells.least, cells.greatest - span);
    const int64_t starts[] = {cells.least, cells.greatest - span, -(span + 1) / 2, anywhere};
    const int64_t least = nearest_within(cells, starts[random_below(random, COUNT_OF(starts))]);
    return (Bounds){(int32_t)least, nearest_within(cells, least + span)};
}

void fill_at_random(Board *board, Bounds cells, uint64_t seed, uint64_t index) {
    /* Uniform cells are the likeliest to show an unforeseen mistake, so they come up more often. */
    enum {
        TRAPS = TRAP_COUNT - 1,
        EXTRA_UNIFORM = 6,
        KINDS = FAMILY_COUNT + TRAPS + EXTRA_UNIFORM
    };
    Random random = {seed};
    random.state = random_next(&random) ^ index;
    const uint64_t kind = index % KINDS;
    const uint64_t variant = random_next(&random);
    SuiteTest test = {.recipe = {FAMILY_UNIFORM, board->rows, board->cols, cells},
                      .variant = variant};
    if (kind < FAMILY_COUNT) {
        test.recipe.family = (Family)kind;
    } else if (kind < FAMILY_COUNT + TRAPS) {
        test.trap = (Trap)(kind - FAMILY_COUNT + 1);
    }
    if (index / KINDS % 2 == 1) {
        test.recipe.cells = few_values(cells, &random);
    }
    test.random = random;
    suite_test_board(&test, board);
}
