/* Tells the input's format, and cuts it into chunks: whole lines of text, or whole .npy cells. */
#ifndef LIB_INPUT_CUTTER_H
#define LIB_INPUT_CUTTER_H

#include "lib/input/npy.h"
#include "lib/input/source.h"

typedef enum { FORMAT_UNKNOWN, FORMAT_TEXT, FORMAT_NPY } Format;

typedef struct {
    Format format;
    const uint8_t *bytes;
    size_t size;
    NpyArray array;      /* that the cells of a .npy chunk belong to */
    uint64_t first_grid; /* the index in that array of the grid that they start in */
    uint64_t
        grid_count; /* in Fortran order, where the bytes are the whole array: the grids to take */
    size_t line_offset; /* if this is a later slice of a long line: where it starts in that */
    bool line_goes_on;  /* in the next chunk, which repeats this one's last SLICE_OVERLAP cells */
    uint64_t end_offset;
    bool last;
    Fault fault; /* what ended the input after the last chunk's bytes; TETRO_OK for its end */
} Chunk;

/* Above this, a chunk is cut only while no other is in use, so that only one is ever so large. */
enum { LARGEST_SHARED_CHUNK = 4 << 20, CUT_ALONE = 0 };

/* Two cells tell the lexer all that it would have known of the line before them. */
enum { SLICE_OVERLAP = 2 };

/* Set `source` and `utf16_staging`, and zero the rest. */
typedef struct {
    Source source;
    Buffer *utf16_staging;
    /* If this is not 0, takes the input as text and keeps every byte, cutting only after LF. A line
     * of more bytes may be cut short, and then ends the input. */
    size_t verbatim_up_to;
    bool slices_lines; /* a long line may come in several chunks, as it may hold many grids */

    Format format;
    size_t searched; /* the window has no line end before this */
    bool after_cr;   /* the last chunk ended in CR, so a LF that comes next belongs to it */
    NpyArray array;
    uint64_t array_left; /* in bytes */
    /* Bytes that start the window, and stay there while they are given out in slices. */
    size_t held;
    bool holds_last_line;
    uint64_t given; /* bytes of a line, or grids of an array */
} Cutter;

/* Cuts a chunk of about `wanted` bytes, in `home` unless it can stay in the caller's buffer. It
 * never waits to fill one. With CUT_ALONE it may wait for input, and always succeeds. Otherwise it
 * returns false if it would have to wait, or pass `largest`. */
bool cut_chunk(Cutter *cutter, Buffer *home, size_t wanted, size_t largest, Chunk *chunk);

/* The offset of the first CR or LF at or after `from`, or `size`. */
size_t find_line_end(const uint8_t *text, size_t from, size_t size);

#endif
