#include "tool/testing/suite.h"

#include <stdio.h>

typedef struct {
    const char *mistake;
    Family family;
    uint32_t rows;
    uint32_t cols;
    uint32_t variant;
} Special;

static const Special specials[] = {
    {"swapped-sides", FAMILY_FAR_END, 4, 13, 3},
    {"swapped-sides", FAMILY_FAR_END, 13, 4, 10},
    {"leftover-cells", FAMILY_DASHES, 4, 11, 0},
    {"leftover-cells", FAMILY_DASHES, 4, 12, 1},
    {"leftover-cells", FAMILY_DASHES, 11, 4, 0},
    {"leftover-cells", FAMILY_DASHES, 12, 4, 1},
    {"greedy", FAMILY_GREEDY, 6, 9, 0},
    {"greedy", FAMILY_GREEDY, 9, 6, 1},
    {"cell-counted-twice", FAMILY_PEAK, 6, 6, 0},
    {"disconnected", FAMILY_DIAGONAL, 6, 7, 0},
    {"disconnected", FAMILY_DIAGONAL, 7, 6, 1},
    {"wrapped-rows", FAMILY_WRAP, 4, 4, 0},
    {"wrapped-rows", FAMILY_WRAP, 5, 8, 0},
    {"too-small-arrays", FAMILY_FAR_END, 500, 500, 3},
    {"too-small-arrays", FAMILY_FAR_END, 4, 500, 7},
    {"too-small-arrays", FAMILY_FAR_END, 500, 4, 12},
    {"too-slow-equal", FAMILY_EQUAL, 500, 500, 0},
    {"too-slow-rising", FAMILY_RISING, 500, 500, 0},
    {"too-slow-uniform", FAMILY_UNIFORM, 500, 500, 0},
};

enum { PLANTED_TESTS = ORIENTATION_COUNT * SPOT_COUNT };

static void describe_planted(size_t variant, SuiteTest *test) {
    static const char *const spots[SPOT_COUNT] = {"top-left",    "top",    "top-right",
                                                  "left",        "inside", "right",
                                                  "bottom-left", "bottom", "bottom-right"};
    const size_t index = variant % ORIENTATION_COUNT;
    const size_t spot = variant / ORIENTATION_COUNT;
    snprintf(test->name, sizeof test->name, "missing-%s-%s", orientations[index].name, spots[spot]);
    /* Six is the least side on which a bar can keep off both borders. */
    test->recipe = (Recipe){FAMILY_BORDER, 6 + (uint32_t)(variant % 3), 6 + (uint32_t)(variant % 4),
                            JUDGE_CELLS};
    test->variant = variant;
}

bool suite_test(size_t index, uint64_t seed, SuiteTest *test) {
    if (index < PLANTED_TESTS) {
        describe_planted(index, test);
    } else if (index - PLANTED_TESTS < COUNT_OF(specials)) {
        const Special *const special = &specials[index - PLANTED_TESTS];
        snprintf(test->name, sizeof test->name, "%s-%ux%u", special->mistake, special->rows,
                 special->cols);
        test->recipe = (Recipe){special->family, special->rows, special->cols, JUDGE_CELLS};
        test->variant = special->variant;
    } else {
        return false;
    }
    test->random = (Random){seed};
    for (const char *letter = test->name; *letter; letter++) {
        test->random.state = random_next(&test->random) ^ (uint8_t)*letter;
    }
    return true;
}

void suite_test_cells(const SuiteTest *test, int32_t *cells) {
    Random random = test->random;
    Generator generator = generator_start(&test->recipe, &random, test->variant);
    for (size_t row = 0; row < test->recipe.rows; row++) {
        generator_next_row(&generator, cells + row * test->recipe.cols);
    }
}
