/* Usage: mistaken NAME    answers the grid on standard input, with the mistake of that name
 *        mistaken         lists the names */
#include "mistakes.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* These show only on other limits or on large grids, or not at all. */
static const Mistake others[] = {
    {"right", "", solve_by_table, {0}},
    {"starts-at-zero", "", solve_by_table, {.starts_at_zero = true}},
    {"small-arrays", "", solve_by_table, {.array_side = 499}},
    {0},
};

static const Mistake *find(const Mistake *list, const char *name) {
    while (list->name && strcmp(list->name, name) != 0) {
        list++;
    }
    return list->name ? list : NULL;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        for (const Mistake *mistake = mistakes; mistake->name; mistake++) {
            puts(mistake->name);
        }
        return 0;
    }
    const Mistake *const mistake =
        find(mistakes, argv[1]) ? find(mistakes, argv[1]) : find(others, argv[1]);
    Puzzle puzzle;
    if (!mistake || scanf("%" SCNd64 " %" SCNd64, &puzzle.rows, &puzzle.cols) != 2) {
        return 2;
    }
    int32_t *const cells = calloc((size_t)(puzzle.rows * puzzle.cols), sizeof *cells);
    bool complete = cells;
    for (int64_t i = 0; complete && i < puzzle.rows * puzzle.cols; i++) {
        complete = scanf("%" SCNd32, &cells[i]) == 1;
    }
    puzzle.cells = cells;
    if (complete) {
        printf("%" PRId64 "\n", mistake->solve(puzzle, &mistake->faults));
    }
    free(cells);
    return complete ? 0 : 2;
}
