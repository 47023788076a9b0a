/* Makes random grids, finds their answers by the reference engines, and compares transcripts. */
#include "support.h"

#include "lib/engine/reference.h"

#include <stdio.h>

TestGrid random_grid(size_t rows, size_t cols, int32_t least, int32_t greatest) {
    static int32_t cells[1 << 22];
    CHECK(rows * cols <= COUNT_OF(cells));
    for (size_t i = 0; i < rows * cols; i++) {
        cells[i] = (int32_t)draw(least, greatest);
    }
    return (TestGrid){rows, cols, cells};
}

void plant_piece(TestGrid grid, const Orientation *piece, size_t top, size_t left, int32_t value) {
    CHECK(top + box_height(piece) <= grid.rows && left + box_width(piece) <= grid.cols);
    for (size_t i = 0; i < 4; i++) {
        const size_t col = left + (size_t)(piece->cols[i] - piece->leftmost);
        grid.cells[(top + (size_t)piece->rows[i]) * grid.cols + col] = value;
    }
}

tetro_result reference_result(TestGrid grid) {
    const PlainGrid plain = {grid.cells, (int64_t)grid.rows, (int64_t)grid.cols};
    const Candidate transformed = transform_solve(&plain);
    const Candidate walked = dfs_solve(&plain);
    const Placement placement = placement_from_cells(walked.sum, walked.cells);
    const tetro_result result = placement_result(&placement);
    CHECK(transformed.sum == walked.sum);
    CHECK(memcmp(transformed.cells, walked.cells, sizeof walked.cells) == 0);
    CHECK(memcmp(result.cells, walked.cells, sizeof walked.cells) == 0);
    return result;
}

void write_grid(Text *text, TestGrid grid) {
    text_printf(text, "%zu %zu\n", grid.rows, grid.cols);
    for (size_t i = 0; i < grid.rows * grid.cols; i++) {
        char cell[INTEGER_TEXT_MAX + 1];
        char *const end = format_integer(cell, grid.cells[i]);
        *end = (i + 1) % grid.cols ? ' ' : '\n';
        text_append(text, cell, (size_t)(end + 1 - cell));
    }
}

void write_expected(Text *text, size_t number, size_t line, TestGrid grid) {
    const tetro_result result = reference_result(grid);
    text_printf(text, "%zu@%zu %zux%zu ", number, line, grid.rows, grid.cols);
    write_result(text, &result);
}

void check_text(const char *file, int line, const char *actual, const char *expected) {
    size_t line_start = 0;
    for (size_t at = 0; actual[at] == expected[at]; at++) {
        if (!actual[at]) {
            return;
        }
        line_start = actual[at] == '\n' ? at + 1 : line_start;
    }
    fail_test(file, line, "got:\n%.600s\nexpected:\n%.600s", actual + line_start,
              expected + line_start);
}

void check_contains(const char *file, int line, const char *text, const char *part) {
    if (!strstr(text, part)) {
        fail_test(file, line, "no \"%s\" in:\n%.900s", part, text);
    }
}

static void check_way(const Way *way, const void *input, size_t size, const Text *expected) {
    static Text actual;
    transcribe(way, size < 1 << 24 ? guarded_copy(input, size, draw(0, 1)) : input, size, &actual);
    if (strcmp(actual.bytes, expected->bytes) != 0) {
        printf("%s, %u threads, chunks of %zu, reads of %zu, split at %zu, on %s\n",
               tetro_isa_name((tetro_isa)way->options.isa), way->options.threads, way->chunk_bytes,
               way->read_bytes, way->split_at, quote(input, size).text);
    }
    CHECK_TEXT(actual.bytes, expected->bytes);
}

static Text first_transcript;

static const char *solve_every_way_with(tetro_options options, const void *input, size_t size) {
    options.isa = TETRO_ISA_SCALAR;
    Way way = {.options = options};
    transcribe(&way, input, size, &first_transcript);
    /* Small enough to cut the input many times, and large enough to finish soon. */
    const size_t least_piece = 1 + size / 300;
    FOR_EACH_ISA(isa) {
        options.isa = (int32_t)isa;
        way = (Way){.options = options};
        check_way(&way, input, size, &first_transcript);
        for (size_t round = 0; round < 2; round++) {
            way.options.threads = (uint32_t)draw(1, 4);
            way.chunk_bytes = draw_size(least_piece, least_piece + size / 3);
            way.read_bytes = round * draw_size(least_piece, least_piece + size / 2);
            way.split_at = draw_size(0, size);
            check_way(&way, input, size, &first_transcript);
        }
    }
    return first_transcript.bytes;
}

const char *solve_every_way(tetro_layout layout, uint32_t flags, const void *input, size_t size) {
    return solve_every_way_with((tetro_options){.flags = flags, .layout = (int32_t)layout}, input,
                                size);
}

const char *solve_every_split(tetro_layout layout, uint32_t flags, const void *input, size_t size) {
    return solve_every_split_with((tetro_options){.flags = flags, .layout = (int32_t)layout}, input,
                                  size);
}

const char *solve_every_split_with(tetro_options options, const void *input, size_t size) {
    solve_every_way_with(options, input, size);
    for (size_t at = 1; at <= size; at++) {
        check_way(&(Way){options, .read_bytes = size, .split_at = at}, input, size,
                  &first_transcript);
        if (at <= 16) {
            check_way(&(Way){options, .chunk_bytes = at}, input, size, &first_transcript);
        }
    }
    return first_transcript.bytes;
}
