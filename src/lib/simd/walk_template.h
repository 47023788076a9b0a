/* The window kernel's formula: all 19 orientations, for a vector of columns, row after row.
 *
 * A template, included by kernel_template.h with:
 *   Cell, LANES   an integer of the size of a cell, and the cells in a vector
 *   Number        the type that a cell's value has
 *   LANE(name)    vec.h's operation for that size of lane
 *   NAME(name)    a name for this instance
 *   SHIFT         only where one load a row beats four: vec.h's shift for that size of lane
 *
 * Each piece lies in a 1x4, 2x2, 2x3, 3x2 or 4x1 window, and is the window less the cells it
 * leaves out. The windows round a cell share sliding sums, and the choice of what to leave out
 * becomes a maximum. With # in the sum, and one cell taken from each letter:
 *
 *     a a a .          . a a          . a .
 *     # # # a          . # #          a # a
 *     a a a .          . b b          b # b
 *                                     . b .
 *     bar: 7           domino: 4      post: 8
 *     I, L, J, T       S, Z, T        I, O, S, Z, L, J
 *
 * Cells outside the tile read as zero. A piece that the border clips is still connected, so it
 * grows into a whole piece; no cell is negative, so that one is worth no less.
 */

#ifndef LIB_SIMD_WALK_TEMPLATE_H
#define LIB_SIMD_WALK_TEMPLATE_H

/* The cells at columns c - 1 to c + 2 of one row, for each column c of a strip. */
typedef struct {
    Vec left, centre, right, far;
} Neighbours;

/* What the rows so far leave unfinished. All zero stands for the padding above the tile. */
typedef struct {
    Vec centre, side, pair, three; /* of the last row */
    Vec bar, bar_tip;              /* its sum of three, and the best tip above or beside that */
    Vec domino;                    /* its sum of two, with the better cell above */
    Vec post_top;                  /* its centre, with the best cell above or beside */
    Vec post;                      /* the row before's post_top, with the last row's centre */
} Walk;

/* How a strip gets each row's Neighbours. */
typedef enum {
    FOUR_LOADS,        /* for a strip that is clear of both borders */
    FOUR_MASKED_LOADS, /* for any strip */
    ONE_LOAD           /* and three shifts, which bring in zeros */
} Loading;

typedef struct {
    Neighbours masks; /* for FOUR_MASKED_LOADS */
    size_t col;
    Loading loading;
} Strip;

enum { CACHE_LINE = 64 };

#define SIXTEEN(x) x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x
_Static_assert(U16_LANES <= 32, "the ramps of masks below are too short");

#endif

ALWAYS_INLINE Vec NAME(finish_post)(const Walk *walk, Vec centre) {
    return LANE(add)(walk->post, LANE(max)(walk->side, centre));
}

/* Takes one more row. Returns `best`, raised by the pieces that waited for this row.
 * Each value is replaced just after its last use, so that 16 registers suffice. */
ALWAYS_INLINE Vec NAME(step)(Walk *walk, Neighbours row, Vec best) {
    const Vec post = NAME(finish_post)(walk, row.centre);
    walk->post = LANE(add)(walk->post_top, row.centre);
    walk->side = LANE(max)(row.left, row.right);
    walk->post_top = LANE(add)(row.centre, LANE(max)(walk->side, walk->centre));
    walk->centre = row.centre;
    best = LANE(max)(best, post);

    const Vec three = LANE(max)(walk->side, row.centre);
    const Vec bar = LANE(add)(walk->bar, LANE(max)(walk->bar_tip, three));
    walk->bar_tip = LANE(max)(walk->three, row.far);
    walk->three = three;

    const Vec pair = LANE(max)(row.centre, row.right);
    const Vec domino = LANE(add)(walk->domino, pair);
    const Vec sum_of_two = LANE(add)(row.centre, row.right);
    walk->bar = LANE(add)(sum_of_two, row.left);
    walk->domino = LANE(add)(sum_of_two, walk->pair);
    walk->pair = pair;
    /* Each maximum with `best` waits for the last, so these two meet first. */
    return LANE(max)(best, LANE(max)(bar, domino));
}

ALWAYS_INLINE Neighbours NAME(load_around)(const Cell *at) {
    return (Neighbours){LANE(load)(at - 1), LANE(load)(at), LANE(load)(at + 1), LANE(load)(at + 2)};
}

ALWAYS_INLINE Neighbours NAME(load)(const void *row, Strip strip) {
    const Cell *const at = (const Cell *)row + strip.col;
    if (strip.loading == FOUR_MASKED_LOADS) {
        const Neighbours cells = NAME(load_around)(at);
        return (Neighbours){
            vec_and(cells.left, strip.masks.left), vec_and(cells.centre, strip.masks.centre),
            vec_and(cells.right, strip.masks.right), vec_and(cells.far, strip.masks.far)};
    }
    /* No hardware prefetcher follows a walk down a strip, so this asks for cells that a later strip
     * will need. Three cache lines on is far enough for them to arrive in time, and near enough for
     * them to stay in the cache. */
    prefetch_ahead(at, (size_t)3 * CACHE_LINE);
#ifdef SHIFT
    if (strip.loading == ONE_LOAD) {
        const Vec centre = LANE(load)(at);
        return (Neighbours){SHIFT(centre, -1), centre, SHIFT(centre, 1), SHIFT(centre, 2)};
    }
#endif
    return NAME(load_around)(at);
}

/* A mask of the lanes i for which first + i is at least 0; `first` is at least -2. */
ALWAYS_INLINE Vec NAME(not_before)(ptrdiff_t first) {
    static const Cell ramp[34] = {0, 0, SIXTEEN((Cell)-1), SIXTEEN((Cell)-1)};
    return LANE(load)(ramp + 2 + MIN(first, 0));
}

/* A row of masks for the strip at `col`: set as far as the tile goes, and clear after that. */
ALWAYS_INLINE const Cell *NAME(row_of_masks)(const Tile *tile, size_t col) {
    static const Cell ramp[96] = {SIXTEEN((Cell)-1), SIXTEEN((Cell)-1), SIXTEEN((Cell)-1)};
    return ramp + 48 - MIN(tile->cols - col, LANES + 3);
}

/* The strip at `col`, whose masks give the zero padding left and right of the tile. */
ALWAYS_INLINE Strip NAME(masked_strip)(const Tile *tile, size_t col) {
    Neighbours masks = NAME(load_around)(NAME(row_of_masks)(tile, col));
    masks.left = vec_and(masks.left, NAME(not_before)(col == 0 ? -1 : 0));
    return (Strip){masks, col, FOUR_MASKED_LOADS};
}

ALWAYS_INLINE Vec NAME(step_into_padding)(Walk *walk, Vec best) {
    return NAME(step)(walk, (Neighbours){vec_zero(), vec_zero(), vec_zero(), vec_zero()}, best);
}
