/* Seeded grids, row by row. The same recipe gives the same cells everywhere and in every release,
 * so nothing here may change the order or the number of random draws. */
#ifndef TOOL_GEN_GENERATOR_H
#define TOOL_GEN_GENERATOR_H

#include "lib/core/grid.h"
#include "lib/core/placement.h"

#define JUDGE_CELLS ((Range){1, 1000})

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

/* Where FAMILY_BORDER plants its winner: top, middle or bottom, by left, middle or right. */
enum { SPOT_COUNT = 9 };

typedef struct {
    Family family;
    uint32_t rows;
    uint32_t cols;
    Range cells;
} Recipe;

typedef struct {
    uint64_t state;
} Random;

uint64_t random_next(Random *random);
uint64_t random_below(Random *random, uint64_t bound);

typedef struct {
    uint32_t row;
    uint32_t col;
    int32_t value;
} Planted;

typedef struct {
    Recipe recipe;
    Random *random;
    uint64_t variant;
    Range background;
    Planted planted[4];
    size_t planted_count;
    uint32_t row;
} Generator;

/* `variant` picks the orientation (variant % 19) and the spot (variant / 19 % 9). */
Generator generator_start(const Recipe *recipe, Random *random, uint64_t variant);

void generator_next_row(Generator *generator, int32_t *cells);

/* Writes a row as the judge spells it, and returns its end. */
char *format_row(char *text, const int32_t *cells, size_t count);

enum { CELL_TEXT_MAX = 12 }; /* with its separator */

#endif
