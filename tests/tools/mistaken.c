/* A solution with a chosen mistake, for `tetro stress` to find.
 *
 * Usage: mistaken NAME [FLAWS]  answers the grid on standard input, with that mistake in its search
 *        mistaken               lists the names of the mistakes that the suite is built for
 *        mistaken random SEED   answers with random mistakes, which the seed chooses
 *        mistaken audit SEED    reads the report of `tetro stress` on that solver, and checks it
 *
 * FLAWS are mistakes outside the search, separated by commas, such as "count,label". */
#include "mistakes.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The solvers for which `tetro gen --suite` has no test of its own. */
static const Mistake others[] = {
    {"right", "", solve_by_table, {0}},
    {"starts-at-zero", "", solve_by_table, {.starts_at_zero = true}},
    {"small-arrays", "", solve_by_table, {.array_side = 499}},
    {"walks", "", solve_by_growing, {.revisits = true, .only_paths = true}},
    {"inner-ends", "", solve_from_inner_ends, {0}},
    {"left-edge", "", solve_at_the_left_edge, {0}},
    {0},
};

static const char *flaws = "";

static bool has_flaw(const char *name) {
    return strstr(flaws, name);
}

static const Mistake *find(const Mistake *list, const char *name) {
    while (list->name && strcmp(list->name, name) != 0) {
        list++;
    }
    return list->name ? list : NULL;
}

/* Imitates a program with `int cells[][12]`, where each row overwrites the end of the one above. */
static void overlap_rows(Puzzle puzzle, int32_t *cells) {
    enum { ARRAY_COLUMNS = 12 };
    for (int64_t row = puzzle.rows - 2; row >= 0; row--) {
        for (int64_t col = ARRAY_COLUMNS; col < puzzle.cols; col++) {
            cells[row * puzzle.cols + col] = cells[(row + 1) * puzzle.cols + col - ARRAY_COLUMNS];
        }
    }
}

/* Whether every line would fit the buffer of a program with `char line[64]`. */
static bool has_short_lines(Puzzle puzzle) {
    int length = 0;
    for (int64_t i = 0; i < puzzle.rows * puzzle.cols && length <= 64; i++) {
        length =
            (i % puzzle.cols ? length : 0) + snprintf(NULL, 0, "%" PRId32 " ", puzzle.cells[i]);
    }
    return length <= 64;
}

/* Returns the cells, or null if the input has no grid. */
static int32_t *read_puzzle(Puzzle *puzzle) {
    if (scanf("%" SCNd64 " %" SCNd64, &puzzle->rows, &puzzle->cols) != 2) {
        return NULL;
    }
    int32_t *const cells = calloc((size_t)(puzzle->rows * puzzle->cols), sizeof *cells);
    for (int64_t i = 0; cells && i < puzzle->rows * puzzle->cols; i++) {
        if (scanf("%" SCNd32, &cells[i]) != 1) {
            free(cells);
            return NULL;
        }
    }
    puzzle->cells = cells;
    return cells;
}

static NEVER_INLINE void use_a_large_stack(void) {
    volatile char local[40 << 20];
    for (size_t at = sizeof local; at > 0; at -= 64 << 10) {
        local[at - 1] = 1;
    }
}

static bool answer_a_test(const Mistake *mistake, uint64_t seed, int number) {
    Puzzle puzzle;
    int32_t *const cells = read_puzzle(&puzzle);
    if (!cells) {
        return false;
    }
    if (has_flaw("12-columns")) {
        overlap_rows(puzzle, cells);
    }
    if ((has_flaw("17-rows") && puzzle.rows > 17) ||
        (has_flaw("short-lines") && !has_short_lines(puzzle))) {
        abort();
    }
    if (has_flaw("slow") && puzzle.rows * puzzle.cols > 400) {
        sleep(600);
    }
    if (has_flaw("large-stack")) {
        use_a_large_stack();
    }
    if (has_flaw("debug")) {
        printf("%" PRId64 " %" PRId64 "\n", puzzle.rows, puzzle.cols);
    }
    if (has_flaw("label")) {
        printf("#%d ", number);
    }
    printf("%s%" PRId64 "\n", has_flaw("joined") ? "max=" : "",
           mistake ? mistake->solve(puzzle, &mistake->faults) : solve_at_random(puzzle, seed));
    free(cells);
    return true;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        for (const Mistake *mistake = mistakes; mistake->name; mistake++) {
            puts(mistake->name);
        }
        return 0;
    }
    flaws = argc > 2 ? argv[2] : "";
    const uint64_t seed = strtoull(flaws, NULL, 10);
    if (strcmp(argv[1], "audit") == 0) {
        return audit_report(seed, stdin) ? 0 : 1;
    }
    const Mistake *const mistake =
        find(mistakes, argv[1]) ? find(mistakes, argv[1]) : find(others, argv[1]);
    int tests = 1;
    if ((!mistake && strcmp(argv[1], "random") != 0) ||
        (has_flaw("freopen") && !freopen("input.txt", "r", stdin)) ||
        (has_flaw("count") && scanf("%d", &tests) != 1)) {
        return 2;
    }
    for (int number = 1; number <= tests; number++) {
        if (!answer_a_test(mistake, seed, number)) {
            return 2;
        }
    }
    return 0;
}
