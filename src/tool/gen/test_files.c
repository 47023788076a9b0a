/* Makes, solves and writes tests, for `gen`, `package` and `stress`. */
#include "tool/gen/test_files.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void output_grid_header(Output *output, uint32_t rows, uint32_t cols) {
    output_printf(output, "%" PRIu32 " %" PRIu32 "\n", rows, cols);
}

void output_grid_row(Output *output, const int32_t *cells, size_t cols) {
    enum { CELLS_AT_ONCE = (OUTPUT_ROOM - INTEGER_TEXT_MAX) / CELL_TEXT_MAX };
    for (size_t col = 0; col < cols; col += CELLS_AT_ONCE) {
        const size_t count = MIN(cols - col, CELLS_AT_ONCE);
        char *const end = format_row(output_room(output), cells + col, count);
        end[-1] = col + count < cols ? ' ' : '\n';
        output_advance(output, end);
    }
}

void output_board(Output *output, const Board *board) {
    output_grid_header(output, board->rows, board->cols);
    for (size_t row = 0; row < board->rows; row++) {
        output_grid_row(output, board->cells + row * board->cols, board->cols);
    }
}

ExitCode make_directories(const char *path) {
    char prefix[PATH_CAPACITY];
    const size_t length = strlen(path);
    for (size_t end = 1; end <= length; end++) {
        snprintf(prefix, sizeof prefix, "%.*s", (int)end, path);
        if ((end == length || path[end] == '/') && mkdir(prefix, 0777) != 0 && errno != EEXIST) {
            return complain_of_errno(path, "make the directory", errno);
        }
    }
    return EXIT_OK;
}

ExitCode write_test_files(const char *path, const Board *board, const char *answer_path,
                          int64_t sum) {
    static Output output; /* too large for a small stack */
    output_open(&output, path);
    output_board(&output, board);
    const ExitCode exit_code = output_close(&output, true);
    if (exit_code != EXIT_OK || !answer_path[0]) {
        return exit_code;
    }
    output_open(&output, answer_path);
    output_sum(&output, sum);
    return output_close(&output, true);
}

ExitCode test_maker_open(TestMaker *maker, Limits limits, uint64_t seed,
                         const tetro_options *options) {
    suite_plan(&maker->suite, limits, seed);
    maker->board = (Board){.cells = malloc(maker->suite.most_cells * sizeof(int32_t))};
    maker->solver = NULL;
    const tetro_status status =
        maker->board.cells ? tetro_solver_new(options, &maker->solver) : TETRO_NO_MEMORY;
    return status == TETRO_OK ? EXIT_OK : complain_of_status(status);
}

void test_maker_close(TestMaker *maker) {
    tetro_solver_free(maker->solver);
    free(maker->board.cells);
}

ExitCode solve_board(const TestMaker *maker, tetro_result *result) {
    const tetro_grid grid = board_view(&maker->board);
    const tetro_status status = tetro_solve_grid(maker->solver, &grid, result);
    return status == TETRO_OK ? EXIT_OK : complain_of_status(status);
}

ExitCode write_test(TestMaker *maker, const char *directory, const SuiteTest *test) {
    /* A path that is cut short here is still too long for the system, which then says so. */
    char path[PATH_CAPACITY + sizeof test->name + sizeof "/.ans"];
    char answer_path[sizeof path];
    snprintf(path, sizeof path, "%.*s/%s.in", PATH_CAPACITY, directory, test->name);
    snprintf(answer_path, sizeof answer_path, "%.*s/%s.ans", PATH_CAPACITY, directory, test->name);
    suite_test_board(test, &maker->board);
    tetro_result result;
    const ExitCode solving = solve_board(maker, &result);
    return solving == EXIT_OK ? write_test_files(path, &maker->board, answer_path, result.sum)
                              : solving;
}
