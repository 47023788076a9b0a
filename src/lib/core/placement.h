/* The 19 orientations, and the order that settles ties between placements. */
#ifndef LIB_CORE_PLACEMENT_H
#define LIB_CORE_PLACEMENT_H

#include "lib/core/compiler.h"
#include "tetro.h"

#include <stdbool.h>

enum { ORIENTATION_COUNT = TETRO_ORIENTATIONS };

/* The four cells, in row-major order, as offsets from the first. So a column can be negative. */
typedef struct {
    char name[3]; /* the piece's letter and a number, such as "T3" */
    int32_t rows[4];
    int32_t cols[4];
    int32_t leftmost; /* the least and greatest of `cols` */
    int32_t rightmost;
} Orientation;

/* Sorted by their lists of cells: of two placements with one first cell, the lower index wins. */
extern const Orientation orientations[ORIENTATION_COUNT];

/* The public API numbers the orientations piece by piece. This maps its numbers to those above. */
extern const uint8_t orientations_by_name[ORIENTATION_COUNT];

ALWAYS_INLINE uint32_t box_height(const Orientation *piece) {
    return (uint32_t)piece->rows[3] + 1;
}

ALWAYS_INLINE uint32_t box_width(const Orientation *piece) {
    return (uint32_t)(piece->rightmost - piece->leftmost) + 1;
}

/* The index is the public API's, as tetro_orientation_name takes it. */
ALWAYS_INLINE const Orientation *named_orientation(size_t index) {
    return &orientations[orientations_by_name[index]];
}

typedef struct {
    int64_t sum;
    uint32_t row; /* of the first cell */
    uint32_t col;
    uint32_t orientation;
} Placement;

/* A placement without its sum. */
typedef struct {
    uint32_t row;
    uint32_t col;
    uint32_t orientation;
} Spot;

/* Loses to every real placement. */
#define NO_PLACEMENT ((Placement){.sum = INT64_MIN})

ALWAYS_INLINE Spot spot_of(const Placement *placement) {
    return (Spot){placement->row, placement->col, placement->orientation};
}

ALWAYS_INLINE Placement placement_at(int64_t sum, Spot spot) {
    return (Placement){sum, spot.row, spot.col, spot.orientation};
}

ALWAYS_INLINE bool spot_precedes(Spot a, Spot b) {
    if (a.row != b.row) {
        return a.row < b.row;
    }
    return a.col != b.col ? a.col < b.col : a.orientation < b.orientation;
}

ALWAYS_INLINE bool placement_beats(const Placement *a, const Placement *b) {
    return a->sum != b->sum ? a->sum > b->sum : spot_precedes(spot_of(a), spot_of(b));
}

/* The cells must be a tetromino's, in row-major order. */
Placement placement_from_cells(int64_t sum, const tetro_cell cells[4]);

tetro_result placement_result(const Placement *placement);

#endif
