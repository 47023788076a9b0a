/* Writes grids as text, and tests as a NAME.in with its NAME.ans. */
#ifndef TOOL_GEN_TEST_FILES_H
#define TOOL_GEN_TEST_FILES_H

#include "tool/gen/suite.h"
#include "tool/io/output.h"

void output_grid_header(Output *output, uint32_t rows, uint32_t cols);
void output_grid_row(Output *output, const int32_t *cells, size_t cols);
void output_board(Output *output, const Board *board);

/* The functions below print a message when they fail. */

/* Also makes any directories that are missing above it. */
ExitCode make_directories(const char *path);

/* Writes no answer file if its path is empty. */
ExitCode write_test_files(const char *path, const Board *board, const char *answer_path,
                          int64_t sum);

/* A planned suite, and what it takes to make and solve any one of its tests. */
typedef struct {
    Suite suite;
    Board board;
    tetro_solver *solver;
} TestMaker;

/* Close the maker even if this fails. */
ExitCode test_maker_open(TestMaker *maker, Limits limits, uint64_t seed,
                         const tetro_options *options);
void test_maker_close(TestMaker *maker);

ExitCode solve_board(const TestMaker *maker, tetro_result *result);

ExitCode write_test(TestMaker *maker, const char *directory, const SuiteTest *test);

#endif
