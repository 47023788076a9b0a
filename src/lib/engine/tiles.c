/* The SIMD engine: cuts a band into tiles that fit the first-level cache, and gives each to the
 * narrowest kernel that is exact for its cells. */
#include "lib/engine/engine.h"

/* A stride that is no power of two spreads a strip's rows over the cache's sets. */
enum { TILE_STRIDE = TILE_COLS + 32 };

typedef struct {
    uint16_t narrow[TILE_ROWS][TILE_STRIDE];
    int32_t wide[TILE_ROWS][TILE_STRIDE];
} TileMemory;

typedef struct {
    uint64_t row;
    uint64_t col;
} Corner;

/* The tile that was loaded last. */
typedef struct {
    const Routines *routines;
    const Band *band;
    TileMemory *memory;
    bool tries_in_place; /* that unchecked cells will turn out to be narrow */
    Corner corner;
    const Kernel *kernel;
    int32_t bias; /* subtracted from each cell */
    Tile tile;
    const void *rows[TILE_ROWS];
} Loader;

/* Which part of the band holds the tile's row `index`, and as which of its own rows. */
ALWAYS_INLINE const Grid *part_holding(const Loader *loader, size_t index, uint64_t *row) {
    const Grid *const above = loader->band->above;
    *row = loader->corner.row + index;
    if (above) {
        if (*row < above->rows) {
            return above;
        }
        *row -= above->rows;
    }
    return &loader->band->body;
}

/* The kernel reads past both ends of a row. In a grid with no gaps, those bytes are other cells. */
ALWAYS_INLINE bool readable_in_place(const Grid *grid, const uint8_t *cells, size_t count) {
    const size_t before = (size_t)(cells - (const uint8_t *)grid->data) / sizeof(uint16_t);
    const size_t slack = BUFFER_SLACK / sizeof(uint16_t);
    return type_size(grid->format.type) == sizeof(uint16_t) &&
           (uintptr_t)cells % sizeof(uint16_t) == 0 &&
           grid->row_stride == (int64_t)(grid->cols * sizeof(uint16_t)) && before >= slack &&
           before + count + slack <= grid->rows * grid->cols;
}

/* The usual case: small cells that are not negative, side by side. */
static bool load_narrow(Loader *loader) {
    for (size_t index = 0; index < loader->tile.row_count; index++) {
        uint64_t row = 0;
        const Grid *const part = part_holding(loader, index, &row);
        const uint8_t *const cells = cell_address(part, row, loader->corner.col);
        if (part->format.narrow) {
            loader->rows[index] = cells;
            continue;
        }
        if (part->format.swapped || !is_integer_type(part->format.type) ||
            part->col_stride != (int64_t)type_size(part->format.type)) {
            return false;
        }
        if (loader->tries_in_place && readable_in_place(part, cells, loader->tile.cols)) {
            loader->rows[index] = cells;
            loader->tile.may_overflow = true;
            continue;
        }
        uint16_t *const narrowed = loader->memory->narrow[index];
        if (!loader->routines->narrow(cells, part->format.type, loader->tile.cols, narrowed)) {
            return false;
        }
        loader->rows[index] = narrowed;
    }
    loader->kernel = &loader->routines->kernel16;
    loader->bias = 0;
    return true;
}

/* Any cells. Subtracting the least makes them unsigned, and their span picks the lane width. */
static bool load_rebased(Loader *loader) {
    const Routines *const routines = loader->routines;
    TileMemory *const memory = loader->memory;
    const size_t cols = loader->tile.cols;
    Range range = {INT32_MAX, INT32_MIN};
    loader->tile.may_overflow = loader->tries_in_place = false;
    for (size_t index = 0; index < loader->tile.row_count; index++) {
        uint64_t row = 0;
        const Grid *const part = part_holding(loader, index, &row);
        if (!grid_read_row(part, row, loader->corner.col, cols, memory->wide[index])) {
            return false;
        }
        range = routines->widen_range(range, memory->wide[index], cols);
    }

    const uint32_t span = (uint32_t)range.greatest - (uint32_t)range.least;
    loader->bias = range.least;
    loader->kernel = span <= routines->kernel16.largest_cell   ? &routines->kernel16
                     : span <= routines->kernel32.largest_cell ? &routines->kernel32
                                                               : &scalar_routines.kernel32;
    for (size_t index = 0; index < loader->tile.row_count; index++) {
        int32_t *const cells = memory->wide[index];
        if (loader->kernel == &routines->kernel16) {
            routines->rebase16(cells, cols, range.least, memory->narrow[index]);
            loader->rows[index] = memory->narrow[index];
        } else {
            routines->rebase32(cells, cols, range.least);
            loader->rows[index] = cells;
        }
    }
    return true;
}

/* Cells that no scanner has just written are likely in main memory. Where the tile is as wide as
 * the grid, the next one follows it there, and can arrive while this one is solved. */
static void expect_next_rows(Loader *loader) {
    const Grid *const body = &loader->band->body;
    const int64_t row_bytes = (int64_t)(loader->tile.cols * type_size(body->format.type));
    if (!(body->format.narrow) && body->row_stride >= row_bytes &&
        body->row_stride < 2 * row_bytes) {
        uint64_t row = 0;
        const Grid *const part = part_holding(loader, loader->tile.row_count - 1, &row);
        loader->tile.upcoming = cell_address(part, row, loader->corner.col);
        loader->tile.upcoming_size = loader->tile.row_count * (size_t)body->row_stride;
        /* A prefetch is dropped where a file is not mapped in yet. A read maps it. */
        const uint64_t last = MIN(row + loader->tile.row_count, part->rows - 1);
        (void)*(const volatile uint8_t *)cell_address(part, last, loader->corner.col);
    }
}

/* Returns false if a cell is outside int32_t. */
static bool load(Loader *loader, Corner corner) {
    loader->corner = corner;
    loader->tile = (Tile){.rows = loader->rows,
                          .row_count = (size_t)MIN(band_rows(loader->band) - corner.row, TILE_ROWS),
                          .cols = (size_t)MIN(loader->band->body.cols - corner.col, TILE_COLS)};
    expect_next_rows(loader);
    return load_narrow(loader) || load_rebased(loader);
}

/* Returns false if a cell is outside int32_t. Hope ends for good at the first tile that belies it,
 * so while it lasts, any earlier tile may be loaded unchecked again. */
static bool solve_tile(Loader *loader, Corner corner, int64_t *sum) {
    while (load(loader, corner)) {
        const uint64_t best = loader->kernel->best_sum(&loader->tile);
        if (!loader->tile.may_overflow || best <= NARROW_MAX) {
            *sum = (int64_t)best + 4 * (int64_t)loader->bias;
            return true;
        }
        loader->tries_in_place = false;
    }
    return false;
}

/* The first placement with this sum, which must be the best of the tile at `corner`. */
static Placement locate(Loader *loader, Corner corner, int64_t sum) {
    if (corner.row != loader->corner.row || corner.col != loader->corner.col) {
        load(loader, corner);
    }
    const uint64_t rebased_sum = (uint64_t)(sum - 4 * (int64_t)loader->bias);
    const Placement found = loader->kernel->locate(&loader->tile, rebased_sum);
    return (Placement){sum, found.row + (uint32_t)corner.row, found.col + (uint32_t)corner.col,
                       found.orientation};
}

/* Finding a place costs as much as finding a sum, so it waits for a tie or for the last tile. */
typedef struct {
    Placement placement;
    Corner corner;
    bool located;
} Leader;

static void locate_leader(Loader *loader, Leader *leader) {
    if (!leader->located) {
        leader->placement = locate(loader, leader->corner, leader->placement.sum);
        leader->located = true;
    }
}

static void settle_tie(Loader *loader, Leader *leader, Corner rival_corner) {
    locate_leader(loader, leader);
    if (rival_corner.row <= leader->placement.row) {
        const Placement rival = locate(loader, rival_corner, leader->placement.sum);
        if (placement_beats(&rival, &leader->placement)) {
            leader->placement = rival;
        }
    }
}

/* Steps to the next tile along one side. The last is thus over OVERLAP long, or the whole side. */
ALWAYS_INLINE bool advance(uint64_t *start, uint64_t tile_length, uint64_t side) {
    *start += tile_length - OVERLAP;
    return *start + OVERLAP < side;
}

tetro_status solve_in_tiles(const Engine *engine, Buffer *scratch, const Band *band,
                            Placement *best) {
    if (!buffer_reserve(scratch, sizeof(TileMemory))) {
        return TETRO_NO_MEMORY;
    }
    Loader loader; /* not zeroed: small grids would pay for the unused rows */
    loader.routines = engine->routines;
    loader.band = band;
    loader.memory = scratch->data;
    loader.tries_in_place = true;

    Leader leader = {.placement = NO_PLACEMENT};
    Corner corner = {0, 0};
    do {
        corner.col = 0;
        do {
            int64_t sum = 0;
            if (!solve_tile(&loader, corner, &sum)) {
                return TETRO_BAD_DATA;
            }
            if (sum > leader.placement.sum) {
                leader = (Leader){.placement = {.sum = sum}, .corner = corner};
            } else if (sum == leader.placement.sum && engine->find_place) {
                settle_tie(&loader, &leader, corner);
            }
        } while (advance(&corner.col, TILE_COLS, band->body.cols));
    } while (advance(&corner.row, TILE_ROWS, band_rows(band)));

    if (engine->find_place) {
        locate_leader(&loader, &leader);
    }
    *best = leader.placement;
    return TETRO_OK;
}
