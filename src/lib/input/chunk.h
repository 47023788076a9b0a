/* A chunk is the piece of the input that one thread works on: whole lines of text, or whole cells
 * of a .npy array. The cutter makes chunks, and the framer finds the grids in them. */
#ifndef LIB_INPUT_CHUNK_H
#define LIB_INPUT_CHUNK_H

#include "lib/input/npy.h"
#include "lib/input/source.h"

typedef enum { FORMAT_UNKNOWN, FORMAT_TEXT, FORMAT_NPY } Format;

typedef struct {
    uint64_t offset;
    size_t size;
} ByteRange;

/* Where an offset lies in the lines of a text. */
typedef enum {
    POSITION_LINE_START,
    POSITION_AFTER_CR, /* at the start of a line, unless the next byte is the LF of a CR LF */
    POSITION_MID_LINE  /* in a line that belongs to the byte range before */
} LinePosition;

/* A very long line may be cut into slices, each a chunk. A slice starts by repeating this many
 * cells of the one before, which tell the lexer all that it needs to know of the line so far. */
enum { SLICE_OVERLAP = 2 };

typedef struct {
    Format format;
    const uint8_t *bytes;
    size_t size;
    uint64_t end_offset; /* how far into the input the cutter has come, with this chunk */
    bool last;
    Fault fault; /* of the last chunk: the error that ended the input after it, or TETRO_OK */

    /* If its size is not 0, the cutter has skipped these bytes without reading them, so that the
     * thread that takes the chunk can read them itself. Until then `bytes` is not set. */
    ByteRange range;

    /* Only for text. */
    LinePosition range_position; /* of the byte range's first byte */
    size_t line_offset;          /* where in its line a slice starts, or 0 */
    bool line_goes_on;           /* the next chunk is another slice of the same line */

    /* Only for .npy. */
    NpyArray array;
    uint64_t array_left; /* the array's bytes from the start of this chunk on */
    uint64_t first_grid; /* the index in the array of the grid that the chunk starts in */
    uint64_t grid_count; /* in Fortran order, where `bytes` is the whole array: how many to take */
} Chunk;

/* Makes the chunk of the first `size` bytes of the source's window. */
ALWAYS_INLINE void chunk_take(Chunk *chunk, Source *source, size_t size) {
    chunk->bytes = source_take(source, size);
    chunk->size = size;
}

/* Makes the chunk a byte range of the source's next `size` bytes. */
ALWAYS_INLINE void chunk_skip(Chunk *chunk, Source *source, size_t size) {
    chunk->range = (ByteRange){source_offset(source), size};
    chunk->size = size;
    source_seek(source, chunk->range.offset + size);
}

#endif
