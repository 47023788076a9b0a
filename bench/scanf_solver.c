/* Usage: scanf_solver transform|dfs < BATCH
 * A reference engine behind scanf: the usual first solution. */
#include "lib/engine/reference.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    static int32_t cells[500 * 500];
    const bool dfs = argc > 1 && strcmp(argv[1], "dfs") == 0;
    PlainGrid grid = {.cells = cells};
    // NOLINTBEGIN(cert-err34-c): scanf is what is being measured
    while (scanf("%" SCNd64 " %" SCNd64, &grid.rows, &grid.cols) == 2) {
        for (int64_t i = 0; i < grid.rows * grid.cols; i++) {
            if (i == sizeof cells / sizeof *cells || scanf("%" SCNd32, &cells[i]) != 1) {
                return 1;
            }
        }
        printf("%" PRId64 "\n", (dfs ? dfs_solve(&grid) : transform_solve(&grid)).sum);
    }
    // NOLINTEND(cert-err34-c)
    return 0;
}
