/* Generates grids from a seed, row by row. The same recipe gives the same cells on every platform
 * and in every release, so nothing here may change the order or the number of random draws. */
#ifndef TOOL_GEN_GENERATOR_H
#define TOOL_GEN_GENERATOR_H

#include "lib/core/grid.h"
#include "lib/core/placement.h"

typedef enum {
    FAMILY_UNIFORM,
    FAMILY_EQUAL,
    FAMILY_RISING,
    FAMILY_ORIENTATION,
    FAMILY_BORDER,
    FAMILY_FAR_END,
    FAMILY_DASHES,
    FAMILY_GREEDY,
    FAMILY_PEAK,
    FAMILY_DIAGONAL,
    FAMILY_WRAP,
    FAMILY_COUNT
} Family;

extern const char *const family_names[FAMILY_COUNT + 1]; /* ends in null */
extern const char *const family_summaries[FAMILY_COUNT];

/* The positions of a piece in a grid: top, middle or bottom, each with left, middle or right. */
enum { GRID_POSITIONS = 9 };

typedef struct {
    Family family;
    uint32_t rows;
    uint32_t cols;
    Bounds cells;
} Recipe;

typedef struct {
    uint64_t state;
} Random;

uint64_t random_next(Random *random);
uint64_t random_below(Random *random, uint64_t bound);

/* A cell whose value is set, and not drawn at random. */
typedef struct {
    uint32_t row;
    uint32_t col;
    int32_t value;
} Planted;

typedef struct {
    Recipe recipe;
    Random *random;
    uint64_t variant;
    Bounds background; /* the bounds of the cells that are not planted */
    Planted planted[4];
    size_t planted_count;
    uint32_t row; /* the next to be generated */
} Generator;

/* `variant` picks the winner's orientation (variant % 19) and, in FAMILY_BORDER, its position
 * (variant / 19 % 9). Some other families use only whether it is odd. */
Generator generator_start(const Recipe *recipe, Random *random, uint64_t variant);

void generator_next_row(Generator *generator, int32_t *cells);

/* Writes the cells with a space between each two and a newline after them. Returns the end. */
char *format_row(char *text, const int32_t *cells, size_t count);

enum { CELL_TEXT_MAX = 12 }; /* with its separator */

#endif
