/* The families of grids. Most are a random background, with up to four cells planted in it. */
#include "tool/gen/generator.h"

#include "lib/core/text.h"

const char *const family_names[FAMILY_COUNT + 1] = {"uniform", "equal",    "rising", "orientation",
                                                    "border",  "far-end",  "dashes", "greedy",
                                                    "peak",    "diagonal", "wrap"};

const char *const family_summaries[FAMILY_COUNT] = {
    "every cell drawn evenly from the range",
    "every cell the maximum: nothing can be pruned",
    "cells rise from the minimum to the maximum: the best so far keeps changing",
    "one orientation is the only winner; 19 grids in a row have them all",
    "the same in each corner, on each edge and inside; 171 grids have them all",
    "the only winner is at the far end of the longer side: catches swapped sides",
    "dashes of three high cells: catches cells left over from rotating the board",
    "a bar that is high at its ends and low between: catches greedy growth",
    "one high cell: catches counting a cell twice",
    "four high cells that touch at corners: catches disconnected shapes",
    "high cells end one row and start the next: catches rows that wrap round",
};

/* SplitMix64, by Steele, Lea and Flood. */
uint64_t random_next(Random *random) {
    uint64_t mixed = random->state += 0x9E3779B97F4A7C15;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB;
    return mixed ^ mixed >> 31;
}

uint64_t random_below(Random *random, uint64_t bound) {
    return random_next(random) % bound;
}

/* The value that is so many tenths of the way from the least to the greatest. */
static int32_t tenths_up(Bounds bounds, int64_t tenths) {
    return (int32_t)(bounds.least + ((int64_t)bounds.greatest - bounds.least) * tenths / 10);
}

/* A cell outside the grid is ignored, so a small grid gets whatever fits. */
static void plant(Generator *generator, uint32_t row, uint32_t col, int32_t value) {
    generator->planted[generator->planted_count++] = (Planted){row, col, value};
}

typedef enum { AT_START, IN_MIDDLE, AT_END, ANYWHERE } Alignment;

/* Where something `length` long starts along a side. The middle keeps off both ends if it can. */
static uint32_t place_along(Generator *generator, uint32_t side, uint32_t length, Alignment where) {
    const uint32_t room = side > length ? side - length : 0;
    switch (where) {
    case AT_START: return 0;
    case AT_END: return room;
    case IN_MIDDLE: return room < 2 ? 0 : 1 + (uint32_t)random_below(generator->random, room - 1);
    default: return (uint32_t)random_below(generator->random, (uint64_t)room + 1);
    }
}

/* Plants a piece of the greatest value among lower cells, so that it is the only winner. If its
 * orientation does not fit the grid, the next one is used. */
static void plant_winner(Generator *generator, uint64_t variant, Alignment down, Alignment across) {
    const Recipe *const recipe = &generator->recipe;
    for (uint64_t index = variant % ORIENTATION_COUNT; generator->planted_count == 0; index++) {
        const Orientation *const piece = &orientations[index % ORIENTATION_COUNT];
        const uint32_t height = box_height(piece);
        const uint32_t width = box_width(piece);
        if (height > recipe->rows || width > recipe->cols) {
            continue;
        }
        const uint32_t top = place_along(generator, recipe->rows, height, down);
        const uint32_t left = place_along(generator, recipe->cols, width, across);
        for (size_t i = 0; i < 4; i++) {
            plant(generator, top + (uint32_t)piece->rows[i],
                  left + (uint32_t)(piece->cols[i] - piece->leftmost), recipe->cells.greatest);
        }
    }
    generator->background.greatest = tenths_up(recipe->cells, 9);
}

/* The bar's two ends are worth 10 tenths each, and no other piece covers both. A greedy search
 * leaves the low middle for the background, and gets at most 10 + 3 * 3 tenths. */
static void plant_bar_with_low_middle(Generator *generator, uint64_t variant) {
    const Recipe *const recipe = &generator->recipe;
    const bool upright = recipe->cols < 4 || (recipe->rows >= 4 && variant % 2 == 1);
    const uint32_t top = place_along(generator, recipe->rows, upright ? 4 : 1, ANYWHERE);
    const uint32_t left = place_along(generator, recipe->cols, upright ? 1 : 4, ANYWHERE);
    for (uint32_t i = 0; i < 4; i++) {
        plant(generator, top + (upright ? i : 0), left + (upright ? 0 : i),
              i == 0 || i == 3 ? recipe->cells.greatest : recipe->cells.least);
    }
    generator->background = (Bounds){tenths_up(recipe->cells, 1), tenths_up(recipe->cells, 3)};
}

/* High cells that no real piece covers all of. */
static void plant_peaks(Generator *generator, uint64_t variant) {
    const Recipe *const recipe = &generator->recipe;
    const Family family = recipe->family;
    static const uint32_t lengths[FAMILY_COUNT] = {
        [FAMILY_PEAK] = 1, [FAMILY_WRAP] = 2, [FAMILY_DIAGONAL] = 4};
    const uint32_t length = lengths[family];
    const uint32_t top = place_along(generator, recipe->rows, length, ANYWHERE);
    const uint32_t left = place_along(generator, recipe->cols, length, ANYWHERE);
    const int32_t high = recipe->cells.greatest;
    for (uint32_t i = 0; i < length; i++) {
        if (family == FAMILY_WRAP) {
            plant(generator, top, recipe->cols - 1 - i, high);
            plant(generator, top + 1, i, high);
        } else {
            plant(generator, top + i, left + (variant % 2 == 0 ? i : length - 1 - i), high);
        }
    }
    generator->background.greatest = tenths_up(recipe->cells, 1);
}

Generator generator_start(const Recipe *recipe, Random *random, uint64_t variant) {
    Generator generator = {
        .recipe = *recipe, .random = random, .variant = variant, .background = recipe->cells};
    const uint64_t position = variant / ORIENTATION_COUNT % GRID_POSITIONS;
    switch (recipe->family) {
    case FAMILY_EQUAL: generator.background.least = recipe->cells.greatest; break;
    case FAMILY_ORIENTATION: plant_winner(&generator, variant, ANYWHERE, ANYWHERE); break;
    case FAMILY_BORDER:
        plant_winner(&generator, variant, (Alignment)(position / 3), (Alignment)(position % 3));
        break;
    case FAMILY_FAR_END:
        /* Not orientation 0, the flat bar, which reads the same with the sides swapped. */
        plant_winner(&generator, 1 + variant % (ORIENTATION_COUNT - 1),
                     recipe->rows >= recipe->cols ? AT_END : ANYWHERE,
                     recipe->cols >= recipe->rows ? AT_END : ANYWHERE);
        break;
    case FAMILY_DASHES: generator.background.greatest = tenths_up(recipe->cells, 1); break;
    case FAMILY_GREEDY: plant_bar_with_low_middle(&generator, variant); break;
    case FAMILY_PEAK:
    case FAMILY_DIAGONAL:
    case FAMILY_WRAP: plant_peaks(&generator, variant); break;
    default: break;
    }
    return generator;
}

/* Adds dashes of three high cells. No piece covers four high cells, unless a program leaves parts
 * of a rotated copy beside them. */
static void add_dashes(const Generator *generator, int32_t *cells) {
    const Recipe *const recipe = &generator->recipe;
    const bool is_flat = recipe->cols >= recipe->rows;
    for (uint32_t col = 0; col < recipe->cols; col++) {
        const uint32_t along = is_flat ? col : generator->row;
        const uint32_t across = is_flat ? generator->row : col;
        if (along % 4 != 3 && across % 2 == generator->variant % 2) {
            cells[col] = recipe->cells.greatest;
        }
    }
}

/* Computes part * values / whole exactly, though the product may need more than 64 bits. `whole` is
 * under 2^52, so multiplying by 11 bits of `values` at a time cannot overflow. */
static uint64_t scale(uint64_t part, uint64_t values, uint64_t whole) {
    uint64_t quotient = 0;
    uint64_t remainder = 0;
    for (int32_t shift = 22; shift >= 0; shift -= 11) {
        remainder = (remainder << 11) + part * (values >> shift & 0x7FF);
        quotient = (quotient << 11) + remainder / whole;
        remainder %= whole;
    }
    return quotient;
}

void generator_next_row(Generator *generator, int32_t *cells) {
    const Recipe *const recipe = &generator->recipe;
    const Bounds bounds = generator->background;
    const uint64_t values = (uint64_t)((int64_t)bounds.greatest - bounds.least) + 1;
    const uint64_t cells_before = (uint64_t)generator->row * recipe->cols;
    const uint64_t cell_count = (uint64_t)recipe->rows * recipe->cols;
    for (uint32_t col = 0; col < recipe->cols; col++) {
        const uint64_t step = recipe->family == FAMILY_RISING
                                  ? scale(cells_before + col, values, cell_count)
                                  : random_below(generator->random, values);
        cells[col] = (int32_t)(bounds.least + (int64_t)step);
    }
    if (recipe->family == FAMILY_DASHES) {
        add_dashes(generator, cells);
    }
    for (size_t i = 0; i < generator->planted_count; i++) {
        const Planted *const planted = &generator->planted[i];
        if (planted->row == generator->row && planted->col < recipe->cols) {
            cells[planted->col] = planted->value;
        }
    }
    generator->row++;
}

char *format_row(char *text, const int32_t *cells, size_t count) {
    for (size_t i = 0; i < count; i++) {
        text = format_integer(text, cells[i]);
        *text++ = i + 1 < count ? ' ' : '\n';
    }
    return text;
}
