/* The SIMD engine. It cuts a band into tiles that fit the first-level cache. Each tile goes to the
 * 16-bit, 32-bit or 64-bit kernel, whichever is the smallest that cannot overflow. */
#include "lib/engine/tiles.h"

#include <string.h>

/* A stride that is no power of two spreads a strip's rows over the cache's sets. */
enum { TILE_STRIDE = TILE_COLS + 32 };

typedef struct {
    uint8_t rebased[TILE_ROWS * TILE_STRIDE * sizeof(uint64_t)];
    int32_t cells32[TILE_ROWS * TILE_STRIDE];
} TileMemory;

typedef struct {
    uint64_t row;
    uint64_t col;
} Corner;

/* Prepares the tiles of one band for the kernel, and describes the one that it loaded last. */
typedef struct {
    const Routines *routines;
    const Band *band;
    bool transposed; /* if set, the band's rows are the grid's columns */
    TileMemory *memory;
    /* Whether to pass a caller's 16-bit cells uncopied. The kernel checks that they are narrow. */
    bool tries_in_place;
    Corner corner;
    const Kernel *kernel;
    int32_t bias; /* subtracted from each cell */
    Tile tile;
    const void *rows[TILE_ROWS];
} Loader;

/* Returns the rows of the current tile that lie in `part`, which starts at band row `start`. */
ALWAYS_INLINE Grid rows_within(const Loader *loader, const Grid *part, uint64_t start) {
    const uint64_t first = MAX(loader->corner.row, start);
    const uint64_t end = MIN(loader->corner.row + loader->tile.row_count, start + part->rows);
    Grid rows = *part;
    rows.rows = end - MIN(first, end);
    rows.cols = loader->tile.cols;
    rows.data = rows.rows > 0 ? cell_address(part, first - start, loader->corner.col) : NULL;
    return rows;
}

static void copy_row(Loader *loader, size_t index) {
    uint8_t *const copy = loader->memory->rebased + index * TILE_STRIDE * sizeof(uint16_t);
    loader->rows[index] = memcpy(copy, loader->rows[index], loader->tile.cols * sizeof(uint16_t));
}

/* The kernel reads past both ends of a row, which is safe only if those bytes are other cells. This
 * copies the unsafe rows from `first` up to `end`: those near either end of the grid, or all of
 * them if the grid has gaps between its rows. */
static void copy_exposed_rows(Loader *loader, const Grid *part, size_t first, size_t end) {
    const bool gapless = part->row_stride == (int64_t)(part->cols * sizeof(uint16_t));
    const uintptr_t start = (uintptr_t)part->data;
    while (first < end && (!gapless || (uintptr_t)loader->rows[first] - start < BUFFER_SLACK)) {
        copy_row(loader, first++);
    }
    const uintptr_t limit = start + (size_t)part->rows * (size_t)part->row_stride;
    const size_t reach = loader->tile.cols * sizeof(uint16_t) + BUFFER_SLACK;
    while (first < end && limit - (uintptr_t)loader->rows[end - 1] < reach) {
        copy_row(loader, --end);
    }
}

/* Points the tile's rows, from `index` on, at `rows`. Returns false if they need converting. */
ALWAYS_INLINE bool point_at_rows(Loader *loader, const Grid *part, const Grid *rows, size_t index) {
    if (!part->format.narrow && !(loader->tries_in_place && has_native_16_bit_rows(part))) {
        return false;
    }
    for (size_t row = 0; row < rows->rows; row++) {
        loader->rows[index + row] = cell_address(rows, row, 0);
    }
    if (!part->format.narrow) {
        copy_exposed_rows(loader, part, index, index + (size_t)rows->rows);
        loader->tile.may_overflow = true;
    }
    return true;
}

/* The fast path, for narrow cells: the kernel reads them where they are. Returns false if the cells
 * are of another kind. */
static bool load_in_place(Loader *loader, const Grid *above, const Grid *body) {
    const Band *const band = loader->band;
    if ((above->rows > 0 && !point_at_rows(loader, band->above, above, 0)) ||
        !point_at_rows(loader, &band->body, body, (size_t)above->rows)) {
        return false;
    }
    loader->kernel = loader->routines->kernels;
    loader->bias = 0;
    return true;
}

/* Converts `rows` to int32_t. If neither they nor `to` have gaps, it treats them as one row. */
ALWAYS_INLINE bool read_rows(const Routines *routines, const Grid *rows, Pitched to,
                             Bounds *bounds) {
    Grid joined = *rows;
    if (to.row_pitch == rows->cols && rows->row_stride == (int64_t)rows->cols * rows->col_stride) {
        joined.cols *= joined.rows;
        joined.rows = 1;
    }
    return routines->read_cells(&joined, to, bounds);
}

/* The general path. It converts the cells and subtracts the least, which makes them unsigned. The
 * span of the cells then picks the kernel. Returns false if a value is not a valid cell. */
static bool load_rebased(Loader *loader, const Grid *above, const Grid *body) {
    const Routines *const routines = loader->routines;
    TileMemory *const memory = loader->memory;
    Bounds bounds = NO_CELLS;
    loader->tile.may_overflow = loader->tries_in_place = false;
    /* Short rows are stored end to end, so that one call can rebase them all. */
    const size_t cols = loader->tile.cols;
    const size_t pitch = cols < MOST_LANES ? cols : TILE_STRIDE;
    const Pitched to_body = {memory->cells32 + above->rows * pitch, pitch, 1};
    if ((above->rows > 0 &&
         !read_rows(routines, above, (Pitched){memory->cells32, pitch, 1}, &bounds)) ||
        !read_rows(routines, body, to_body, &bounds)) {
        return false;
    }
    const Kernel *const kernel = kernel_for(routines, bounds);
    loader->bias = bounds.least;
    loader->kernel = kernel;
    if (pitch == cols) {
        kernel->rebase(memory->cells32, loader->tile.row_count * cols, bounds.least,
                       memory->rebased);
    }
    for (size_t index = 0; index < loader->tile.row_count; index++) {
        uint8_t *const row = memory->rebased + index * pitch * kernel->cell_size;
        if (pitch != cols) {
            kernel->rebase(memory->cells32 + index * pitch, cols, bounds.least, row);
        }
        loader->rows[index] = row;
    }
    return true;
}

/* Tells the kernel what to prefetch. A caller's array is probably not in the cache, unlike cells
 * that were just scanned. Each tile prefetches a share of the memory after its own rows, which
 * holds the next row of tiles or the next grid. Rows longer than LONGEST_STRIDE are not prefetched,
 * because they would be evicted before use. */
static void plan_prefetch(Loader *loader) {
    enum { LONGEST_STRIDE = 8192 };
    const Grid *const body = &loader->band->body;
    const int64_t row_bytes = (int64_t)(body->cols * type_size(body->format.type));
    if (body->format.narrow || body->row_stride < row_bytes ||
        body->row_stride > MIN(2 * row_bytes, LONGEST_STRIDE)) {
        return;
    }
    Tile *const tile = &loader->tile;
    const uint32_t stride = (uint32_t)body->row_stride;
    const uint64_t rows_left = band_rows(loader->band) - loader->corner.row - tile->row_count;
    const uint32_t size = ((uint32_t)tile->row_count - (rows_left > 0 ? OVERLAP : 0)) * stride;
    const uint32_t bytes_per_col = (size - 1) / (uint32_t)body->cols + 1;
    const uint64_t last_row = body->rows - 1 - rows_left;
    /* A short last tile still prefetches a full tile ahead, so that no gap is left. */
    const size_t missing_rows = (size_t)MIN(band_rows(loader->band), TILE_ROWS) - tile->row_count;
    tile->prefetch_from = (uintptr_t)cell_address(body, last_row, 0) + (1 + missing_rows) * stride +
                          PREFETCH_BLOCK + bytes_per_col * (size_t)loader->corner.col;
    tile->prefetch_size = bytes_per_col * (uint32_t)tile->cols;
    /* The CPU ignores a prefetch from a page that is not mapped yet, so read one byte to cause the
     * page fault. Also prefetch the byte that the next tile will read in this way. */
    const uint64_t rows_ahead = MIN(rows_left, (size + 2 * PREFETCH_BLOCK) / stride);
    const volatile uint8_t *const ahead = cell_address(body, last_row + rows_ahead, 0);
    (void)*ahead;
    prefetch_for_later((uintptr_t)ahead + size);
}

/* Returns false if a value is not a valid cell. */
static bool load(Loader *loader, Corner corner) {
    loader->corner = corner;
    loader->tile = (Tile){.rows = loader->rows,
                          .row_count = (size_t)MIN(band_rows(loader->band) - corner.row, TILE_ROWS),
                          .cols = (size_t)MIN(loader->band->body.cols - corner.col, TILE_COLS)};
    const Band *const band = loader->band;
    const Grid above = band->above ? rows_within(loader, band->above, 0) : (Grid){0};
    const Grid body = rows_within(loader, &band->body, band_rows(band) - band->body.rows);
    plan_prefetch(loader);
    return load_in_place(loader, &above, &body) || load_rebased(loader, &above, &body);
}

/* Returns false if a value is not a valid cell. Once a tile has a cell that is not narrow, no tile
 * of the band is tried in place again, so `locate` can safely reload an earlier one. */
static bool solve_tile(Loader *loader, Corner corner, int64_t *sum) {
    while (load(loader, corner)) {
        const uint64_t best = loader->kernel->best_sum(&loader->tile);
        if (best != OVERFLOWED) {
            *sum = (int64_t)best + 4 * (int64_t)loader->bias;
            return true;
        }
        loader->tries_in_place = false;
    }
    return false;
}

static Grid transposed(Grid grid) {
    return (Grid){grid.data, grid.cols, grid.rows, grid.col_stride, grid.row_stride, grid.format};
}

static Placement search_tiles(Loader *loader, bool find_place, bool *valid);

/* The first placement with this sum, which must be the best of the tile at `corner`. */
// NOLINTNEXTLINE(misc-no-recursion): once, as the inner search is not transposed
static Placement locate(Loader *loader, Corner corner, int64_t sum) {
    Placement found;
    if (loader->transposed) {
        /* Ties are settled by the grid's own rows, so this one tile is read untransposed, though
         * that is slower. */
        Grid tile = loader->band->body;
        tile.data = cell_address(&tile, corner.row, corner.col);
        tile.rows = MIN(tile.rows - corner.row, TILE_ROWS);
        tile.cols = MIN(tile.cols - corner.col, TILE_COLS);
        bool valid = true;
        Loader upright = {loader->routines, &(Band){NULL, transposed(tile)},
                          .memory = loader->memory};
        found = search_tiles(&upright, true, &valid);
        corner = (Corner){corner.col, corner.row};
    } else {
        if (corner.row != loader->corner.row || corner.col != loader->corner.col) {
            load(loader, corner);
        }
        found = loader->kernel->locate(&loader->tile, (uint64_t)(sum - 4 * (int64_t)loader->bias));
    }
    return (Placement){sum, found.row + (uint32_t)corner.row, found.col + (uint32_t)corner.col,
                       found.orientation};
}

/* The best tile so far. Finding a piece's position costs as much as finding the sum, so it is put
 * off until another tile ties with this one, or the search ends. */
typedef struct {
    Placement placement;
    Corner corner;
    bool located;
} Leader;

// NOLINTNEXTLINE(misc-no-recursion)
static void locate_leader(Loader *loader, Leader *leader) {
    if (!leader->located) {
        leader->placement = locate(loader, leader->corner, leader->placement.sum);
        leader->located = true;
    }
}

// NOLINTNEXTLINE(misc-no-recursion)
static void settle_tie(Loader *loader, Leader *leader, Corner rival_corner) {
    locate_leader(loader, leader);
    const uint64_t rival_top = loader->transposed ? rival_corner.col : rival_corner.row;
    if (rival_top <= leader->placement.row) {
        const Placement rival = locate(loader, rival_corner, leader->placement.sum);
        if (placement_beats(&rival, &leader->placement)) {
            leader->placement = rival;
        }
    }
}

/* Clears `*valid` if a value is not a valid cell. */
// NOLINTNEXTLINE(misc-no-recursion)
static Placement search_tiles(Loader *loader, bool find_place, bool *valid) {
    Leader leader = {.placement = NO_PLACEMENT};
    Corner corner = {0, 0};
    do {
        corner.col = 0;
        do {
            int64_t sum = 0;
            if (!solve_tile(loader, corner, &sum)) {
                *valid = false;
                return NO_PLACEMENT;
            }
            if (sum > leader.placement.sum) {
                leader = (Leader){.placement = {.sum = sum}, .corner = corner};
            } else if (sum == leader.placement.sum && find_place) {
                settle_tie(loader, &leader, corner);
            }
        } while (advance(&corner.col, TILE_COLS, loader->band->body.cols));
    } while (advance(&corner.row, TILE_ROWS, band_rows(loader->band)));

    if (find_place) {
        locate_leader(loader, &leader);
    }
    return leader.placement;
}

tetro_status solve_in_tiles(const Engine *engine, Buffer *scratch, const Band *band,
                            Placement *best) {
    /* A grid that is stored by columns is read as its transpose, which has the same best sum. */
    const int64_t size = (int64_t)type_size(band->body.format.type);
    const Band flipped = {NULL, transposed(band->body)};
    Loader loader; /* not zeroed: small grids would pay for the unused rows */
    loader.routines = engine->routines;
    loader.transposed =
        !band->above && band->body.row_stride == size && band->body.col_stride != size;
    loader.band = loader.transposed ? &flipped : band;
    loader.memory = aligned_scratch(scratch, sizeof(TileMemory));
    loader.tries_in_place = true;
    if (!loader.memory) {
        return TETRO_NO_MEMORY;
    }
    bool valid = true;
    *best = search_tiles(&loader, engine->find_place, &valid);
    return valid ? TETRO_OK : TETRO_BAD_DATA;
}
