/* Grids to test with, and the checks that every way of solving agrees. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include "harness.h"
#include "lib/core/text.h"
#include "transcript.h"

#define FOR_EACH_ISA(isa)                                                                          \
    for (tetro_isa isa = TETRO_ISA_SCALAR; tetro_isa_name(isa); (isa)++)                           \
        if (tetro_isa_available(isa))

/* Two arguments: a string literal, which may hold NULs, and its size. */
#define BYTES(literal) literal, sizeof(literal) - 1

typedef struct {
    size_t rows;
    size_t cols;
    int32_t *cells;
} TestGrid;

/* All such grids share one array of cells, so each call replaces the last grid. */
TestGrid random_grid(size_t rows, size_t cols, int32_t least, int32_t greatest);

/* Sets the piece's four cells to `value`. `top` and `left` place the box round the piece. */
void plant_piece(TestGrid grid, const Orientation *piece, size_t top, size_t left, int32_t value);

/* The result of the two reference engines. The test fails if their sums or cells differ. */
tetro_result reference_result(TestGrid grid);

/* Appends the grid as a judge's input: its shape, and then its rows. */
void write_grid(Text *text, TestGrid grid);

/* Appends the line that a transcript should have for this grid. */
void write_expected(Text *text, size_t number, size_t line, TestGrid grid);

/* Solves the input with each instruction set, with and without threads, whole and in random
 * pieces, beside guard pages. The transcripts must all be the same, and that one is returned. */
const char *solve_every_way(tetro_layout layout, uint32_t flags, const void *input, size_t size);

/* The same, and also split in two at every byte, and cut into chunks of every small size. */
const char *solve_every_split(tetro_layout layout, uint32_t flags, const void *input, size_t size);
const char *solve_every_split_with(tetro_options options, const void *input, size_t size);

#define CHECK_TEXT(actual, expected) check_text(__FILE__, __LINE__, actual, expected)
void check_text(const char *file, int line, const char *actual, const char *expected);

#define CHECK_CONTAINS(text, part) check_contains(__FILE__, __LINE__, text, part)
void check_contains(const char *file, int line, const char *text, const char *part);

#endif
