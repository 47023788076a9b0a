/* `tetro gen`: writes seeded grids as text or .npy, or a judge's whole suite of tests. */
#include "tool/commands/commands.h"
#include "tool/gen/test_files.h"
#include "tool/io/words.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

/* ---- Grids ---- */

static size_t npy_cell_size(const Recipe *recipe) {
    return recipe->cells.least >= INT16_MIN && recipe->cells.greatest <= INT16_MAX ? 2 : 4;
}

/* Version 1.0, padded as NumPy pads it, so that the data starts at a multiple of 64 bytes. */
static void write_npy_header(Output *output, const Recipe *recipe, uint64_t count) {
    enum { HEADER_SIZE = 128, DICTIONARY_SIZE = HEADER_SIZE - 10 };
    const Words stack = count > 1 ? words_of("%" PRIu64 ", ", count) : (Words){""};
    const Words dictionary = words_of(
        "{'descr': '<i%zu', 'fortran_order': False, 'shape': (%s%" PRIu32 ", %" PRIu32 "), }",
        npy_cell_size(recipe), stack.text, recipe->rows, recipe->cols);
    output_text(output, "\x93NUMPY");
    output_bytes(output, (const uint8_t[]){1, 0, DICTIONARY_SIZE, 0}, 4);
    output_printf(output, "%-*s\n", DICTIONARY_SIZE - 1, dictionary.text);
}

static void write_npy_row(Output *output, const int32_t *cells, const Recipe *recipe) {
    const size_t size = npy_cell_size(recipe);
    for (size_t col = 0; col < recipe->cols; col++) {
        /* The machine is little-endian, so the first two bytes are the cell in 16 bits. */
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
    static Output output; /* too large for a small stack */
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
            output_grid_header(&output, recipe->rows, recipe->cols);
        }
        for (uint32_t row = 0; row < recipe->rows && !output.error; row++) {
            const uint64_t drained = output.drained;
            generator_next_row(&generator, cells);
            if (options->npy) {
                write_npy_row(&output, cells, recipe);
            } else {
                output_grid_row(&output, cells, recipe->cols);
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

static int write_suite(const Options *options) {
    Fault fault;
    if (!limits_allow_traps(options->limits, &fault)) {
        return usage_error(options, fault.message);
    }
    static TestMaker maker; /* too large for a small stack */
    ExitCode exit_code = test_maker_open(&maker, options->limits, options->seed, &options->solver);
    if (exit_code == EXIT_OK) {
        exit_code = make_directories(options->suite);
    }
    for (size_t i = 0; i < maker.suite.count && exit_code == EXIT_OK; i++) {
        exit_code = write_test(&maker, options->suite, &maker.suite.tests[i]);
    }
    if (exit_code == EXIT_OK && !options->quiet) {
        say("wrote %zu tests to %s", maker.suite.count, describe_path(options->suite).text);
    }
    test_maker_close(&maker);
    return exit_code;
}

static bool has_grid_options(const Options *options) {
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
        return has_grid_options(options)
                   ? usage_error(options, "--suite goes only with --seed, --sides and --cells")
                   : write_suite(options);
    }
    if (was_given(options, "sides") || was_given(options, "cells")) {
        return usage_error(
            options,
            "--sides and --cells need --suite; grids take --rows, --cols, --min and --max");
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
    const char *const extension = options->output ? strrchr(options->output, '.') : NULL;
    if (!options->npy && extension && strcasecmp(extension, ".npy") == 0) {
        say("warning: %s gets text, despite its name; add --npy for NumPy's format",
            describe_path(options->output).text);
    }
    return write_grids(options, recipe);
}
