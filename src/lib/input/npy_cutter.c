/* Cuts .npy arrays, which may follow one another in the input, into chunks of whole cells. */
#include "lib/input/cutter.h"

#include <inttypes.h>

/* Takes headers until one has cells after it. Returns false as cut_npy does, or if the input ends
 * first, which makes the chunk the last. */
static bool start_array(NpyCutter *cutter, Source *source, bool may_wait, Chunk *chunk) {
    Fault *const fault = &chunk->fault;
    while (cutter->bytes_left == 0) {
        size_t needed = 0;
        if (!npy_header_size(source->window, source->window_size, &needed, fault)) {
            return false;
        }
        if (source->window_size >= needed) {
            if (!npy_parse_header(source_take(source, needed), needed, &cutter->array, fault)) {
                return false;
            }
            cutter->bytes_left = cutter->array.data_size;
        } else if (source->ended) {
            if (source->window_size > 0) {
                fault_at(fault, 0, 0, "the input is cut short inside a .npy header");
            }
            chunk->last = true;
            return false;
        } else if (!source_fill_to(source, needed, may_wait)) {
            return false;
        }
    }
    return true;
}

/* Reads until the window holds `size` bytes of the array. Returns false as cut_npy does. */
static bool require_bytes(const NpyCutter *cutter, Source *source, size_t size, bool may_wait,
                          Fault *fault) {
    if (!source_fill_to(source, size, may_wait)) {
        return false;
    }
    return source->window_size >= size ||
           fault_at(fault, 0, 0,
                    "the input is cut short: the .npy array lacks %" PRIu64 " of its %" PRIu64
                    " bytes",
                    cutter->bytes_left - source->window_size, cutter->array.data_size);
}

static bool cut_c_order(NpyCutter *cutter, Source *source, CutRequest request, Chunk *chunk) {
    const NpyArray *const array = &cutter->array;
    const size_t cell_size = type_size(array->format.type);
    const size_t size = (size_t)MIN(MAX(request.wanted, cell_size), cutter->bytes_left);
    if (size > request.largest) {
        return false;
    }
    if (request.may_skip && source_seekable_size(source) >= size) {
        chunk_skip(chunk, source, size & ~(cell_size - 1)); /* a cell's size is a power of two */
    } else if (source_fill(source, size - source->window_size, request.may_wait) &&
               require_bytes(cutter, source, cell_size, request.may_wait, &chunk->fault)) {
        chunk_take(chunk, source, source->window_size & ~(cell_size - 1));
    } else {
        return false;
    }
    chunk->first_grid = (array->data_size - cutter->bytes_left) / (array->data_size / array->grids);
    cutter->bytes_left -= chunk->size;
    return true;
}

/* In Fortran order the cells of all grids are interleaved, so no grid is complete before the whole
 * array is. Each chunk then points at all of it, and names about `wanted` bytes' worth of grids. */
static bool cut_fortran_order(NpyCutter *cutter, Source *source, CutRequest request, Chunk *chunk) {
    /* Neighbouring grids share cache lines, so chunks of fewer would load the same lines again. */
    enum { LEAST_GRIDS = 64 };
    const NpyArray *const array = &cutter->array;
    const size_t size = (size_t)MIN(array->data_size, SIZE_MAX);
    if (size > request.largest ||
        !require_bytes(cutter, source, size, request.may_wait, &chunk->fault)) {
        return false;
    }
    const uint64_t wanted_grids = MAX(request.wanted / (array->data_size / array->grids),
                                      request.slow_engine ? 1 : MIN(request.wanted, LEAST_GRIDS));
    chunk->bytes = source->window;
    chunk->size = size;
    chunk->first_grid = cutter->next_grid;
    chunk->grid_count = MIN(wanted_grids, array->grids - cutter->next_grid);
    cutter->next_grid += chunk->grid_count;
    if (cutter->next_grid == array->grids) {
        source_take(source, size);
        cutter->bytes_left = cutter->next_grid = 0;
    }
    return true;
}

bool cut_npy(NpyCutter *cutter, Source *source, CutRequest request, Chunk *chunk) {
    if (!start_array(cutter, source, request.may_wait, chunk)) {
        return false;
    }
    chunk->array = cutter->array;
    chunk->array_left = cutter->bytes_left;
    return cutter->array.fortran_order ? cut_fortran_order(cutter, source, request, chunk)
                                       : cut_c_order(cutter, source, request, chunk);
}
