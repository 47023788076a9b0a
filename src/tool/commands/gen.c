#include "tool/commands/commands.h"
#include "tool/io/output.h"
#include "tool/io/paths.h"
#include "tool/io/progress.h"
#include "tool/testing/suite.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* ---- Grids ---- */

static void write_header(Output *output, const Recipe *recipe) {
    output_printf(output, "%" PRIu32 " %" PRIu32 "\n", recipe->rows, recipe->cols);
}

static void write_text_row(Output *output, const int32_t *cells, size_t cols) {
    enum { CELLS_AT_ONCE = (OUTPUT_ROOM - INTEGER_TEXT_MAX) / CELL_TEXT_MAX };
    for (size_t col = 0; col < cols; col += CELLS_AT_ONCE) {
        const size_t count = MIN(cols - col, CELLS_AT_ONCE);
        char *const end = format_row(output_room(output), cells + col, count);
        end[-1] = col + count < cols ? ' ' : '\n';
        output_advance(output, end);
    }
}

static size_t npy_cell_size(const Recipe *recipe) {
    return recipe->cells.least >= INT16_MIN && recipe->cells.greatest <= INT16_MAX ? 2 : 4;
}

/* Version 1.0, padded as NumPy pads it, so that the data starts at a multiple of 64 bytes. */
static void write_npy_header(Output *output, const Recipe *recipe, uint64_t count) {
    enum { HEADER_SIZE = 128, DICTIONARY_SIZE = HEADER_SIZE - 10 };
    char stack[32] = "";
    if (count > 1) {
        snprintf(stack, sizeof stack, "%" PRIu64 ", ", count);
    }
    char dictionary[DICTIONARY_SIZE];
    snprintf(dictionary, sizeof dictionary,
             "{'descr': '<i%d', 'fortran_order': False, 'shape': (%s%" PRIu32 ", %" PRIu32 "), }",
             (int)npy_cell_size(recipe), stack, recipe->rows, recipe->cols);
    output_text(output, "\x93NUMPY");
    output_bytes(output, (const uint8_t[]){1, 0, DICTIONARY_SIZE, 0}, 4);
    output_printf(output, "%-*s\n", DICTIONARY_SIZE - 1, dictionary);
}

static void write_npy_row(Output *output, const int32_t *cells, const Recipe *recipe) {
    const size_t size = npy_cell_size(recipe);
    for (size_t col = 0; col < recipe->cols; col++) {
        /* Little-endian, so the first two bytes are the 16-bit cell. */
        char *const room = output_room(output);
        memcpy(room, &cells[col], sizeof cells[col]);
        output_advance(output, room + size);
    }
}

static int write_grids(const Options *options, const Recipe *recipe) {
    const uint64_t count = (uint64_t)options->count;
    int32_t *const cells = malloc(recipe->cols * sizeof *cells);
    if (!cells) {
        return complain_of_status(TETRO_NO_MEMORY);
    }
    Output output;
    output_open(&output, options->output);
    if (!options->quiet) {
        progress_start(output.fd, 0);
    }
    if (options->npy) {
        write_npy_header(&output, recipe, count);
    }
    Random random = {options->seed};
    for (uint64_t index = 0; index < count && !output.error; index++) {
        Generator generator = generator_start(recipe, &random, options->seed - 1 + index);
        if (!options->npy) {
            write_header(&output, recipe);
        }
        for (uint32_t row = 0; row < recipe->rows && !output.error; row++) {
            const uint64_t drained = output.drained;
            generator_next_row(&generator, cells);
            if (options->npy) {
                write_npy_row(&output, cells, recipe);
            } else {
                write_text_row(&output, cells, recipe->cols);
            }
            if (output.drained != drained) {
                progress_update(output.drained, index);
            }
        }
    }
    progress_hide();
    free(cells);
    return output_close(&output, true);
}

/* ---- The suite ---- */

static ExitCode make_directories(const char *path) {
    char prefix[PATH_CAPACITY];
    const size_t length = strlen(path);
    for (size_t end = 1; end <= length; end++) {
        snprintf(prefix, sizeof prefix, "%.*s", (int)end, path);
        if ((end == length || path[end] == '/') && mkdir(prefix, 0777) != 0 && errno != EEXIST) {
            const Failure failure = failure_from_errno(path, "make the directory", errno);
            return complain(&failure);
        }
    }
    return EXIT_OK;
}

/* Writes the grid if `cells` is given, and otherwise the sum. */
static ExitCode write_test_file(const char *directory, const SuiteTest *test, const int32_t *cells,
                                int64_t sum) {
    char name[sizeof test->name + 8];
    snprintf(name, sizeof name, "%s.%s", test->name, cells ? "in" : "ans");
    char *const path = join_text(directory, strlen(directory), "/", name);
    if (!path) {
        return complain_of_status(TETRO_NO_MEMORY);
    }
    Output output;
    output_open(&output, path);
    if (cells) {
        write_header(&output, &test->recipe);
        for (size_t row = 0; row < test->recipe.rows; row++) {
            write_text_row(&output, cells + row * test->recipe.cols, test->recipe.cols);
        }
    } else {
        output_sum(&output, sum);
    }
    const ExitCode exit_code = output_close(&output, true);
    free(path);
    return exit_code;
}

static ExitCode write_test(const char *directory, const SuiteTest *test, tetro_solver *solver,
                           int32_t *cells) {
    suite_test_cells(test, cells);
    const tetro_grid grid =
        tetro_dense_grid(cells, TETRO_INT32, test->recipe.rows, test->recipe.cols);
    tetro_result result;
    const tetro_status status = tetro_solve_grid(solver, &grid, &result);
    if (status != TETRO_OK) {
        return complain_of_status(status);
    }
    const ExitCode exit_code = write_test_file(directory, test, cells, 0);
    return exit_code == EXIT_OK ? write_test_file(directory, test, NULL, result.sum) : exit_code;
}

static int write_suite(const Options *options) {
    int32_t *const cells = malloc(sizeof *cells * SUITE_LARGEST_SIDE * SUITE_LARGEST_SIDE);
    tetro_solver *solver = NULL;
    const tetro_status status =
        cells ? tetro_solver_new(&options->solver, &solver) : TETRO_NO_MEMORY;
    ExitCode exit_code =
        status == TETRO_OK ? make_directories(options->suite) : complain_of_status(status);
    size_t count = 0;
    for (SuiteTest test; exit_code == EXIT_OK && suite_test(count, options->seed, &test); count++) {
        exit_code = write_test(options->suite, &test, solver, cells);
    }
    if (exit_code == EXIT_OK && !options->quiet) {
        say("wrote %zu tests to %s", count, describe_path(options->suite).text);
    }
    tetro_solver_free(solver);
    free(cells);
    return exit_code;
}

static bool describes_grids(const Options *options) {
    static const char *const names[] = {"rows", "cols", "count", "min", "max", "family", "npy"};
    bool given = options->output;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        given |= was_given(options, names[i]);
    }
    return given;
}

int gen_command(const Options *options) {
    const Recipe *const recipe = &(Recipe){(Family)options->family,
                                           (uint32_t)options->rows,
                                           (uint32_t)options->cols,
                                           {(int32_t)options->min, (int32_t)options->max}};
    Fault fault;
    if (options->path_count > 0) {
        return usage_error(options, "gen takes no path; to write a file, use -o");
    }
    if (options->suite) {
        return describes_grids(options) ? usage_error(options, "--suite goes only with --seed")
                                        : write_suite(options);
    }
    if (recipe->rows == 0 || recipe->cols == 0) {
        return usage_error(options, "gen needs --rows and --cols, or --suite");
    }
    if (!check_shape(recipe->rows, recipe->cols, 0, 0, &fault)) {
        return usage_error(options, fault.message);
    }
    if (recipe->cells.least > recipe->cells.greatest) {
        return usage_error(options, "--min is above --max; they default to 1 and 1000");
    }
    if (options->npy && !options->output && isatty(STDOUT_FILENO)) {
        return usage_error(options, "--npy is binary, so not for a terminal; use -o");
    }
    return write_grids(options, recipe);
}
