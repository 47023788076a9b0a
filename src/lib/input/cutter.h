/* Tells the input's format, and cuts it into chunks: whole lines of text, or whole .npy cells. */
#ifndef LIB_INPUT_CUTTER_H
#define LIB_INPUT_CUTTER_H

#include "lib/input/npy.h"
#include "lib/input/source.h"

typedef enum { FORMAT_UNKNOWN, FORMAT_TEXT, FORMAT_NPY } Format;

/* What may come before the first line that is still to be cut. */
typedef enum {
    SEAM_CLEAN,    /* nothing */
    SEAM_AFTER_CR, /* a LF, which ends the same line as the CR before it */
    SEAM_IN_LINE   /* the rest of a line, which the range before takes */
} Seam;

/* Bytes of a file or a buffer that the cutter has passed over without looking. In text, a range
 * stands for the lines from its seam to the first line end that follows it. */
typedef struct {
    uint64_t start;
    size_t size; /* 0 if the chunk is no range, and has its bytes already */
    Seam seam;
    uint64_t array_left; /* of a .npy array, from `start` on */
} ByteRange;

typedef struct {
    Format format;
    ByteRange range;
    const uint8_t *bytes;
    size_t size;
    NpyArray array;      /* that the cells of a .npy chunk belong to */
    uint64_t first_grid; /* the index in that array of the grid that they start in */
    uint64_t grid_count; /* to take, in Fortran order, where the bytes are the whole array */
    size_t line_offset;  /* if this is a later slice of a long line: where it starts in that */
    bool line_goes_on;   /* in the next chunk, which repeats this one's last SLICE_OVERLAP cells */
    uint64_t end_offset;
    bool last;
    Fault fault; /* what ended the input after the last chunk's bytes; TETRO_OK for its end */
} Chunk;

/* Above this, a chunk is cut only while no other is in use, so that only one is ever so large. */
enum { LARGEST_SHARED_CHUNK = 4 << 20, CUT_ALONE = 0 };

/* Two cells tell the lexer all that it would have known of the line before them. */
enum { SLICE_OVERLAP = 2 };

typedef struct {
    Source source;
    Buffer *utf16_staging;
    /* If this is not 0, takes the input as text and keeps every byte, cutting only after LF. A line
     * of more bytes may be cut short, and then ends the input. */
    size_t verbatim_up_to;
    bool slices_lines; /* a long line may come in several chunks, as it may hold many grids */
    bool cuts_ranges;  /* where the source allows; may change between chunks */

    Format format;
    size_t searched; /* the window has no line end before this */
    Seam seam;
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

/* Gives a range its bytes, on any thread, in `home` if they must be read. Returns false if that
 * fails, or a line runs too far past its end. It reports nothing: cut those bytes again. */
bool fetch_chunk(const Source *source, Buffer *home, Chunk *chunk);

/* Goes back to where the range starts. */
void cutter_rewind(Cutter *cutter, const Chunk *range);

/* The offset of the first CR or LF at or after `from`, or `size`. */
size_t find_line_end(const uint8_t *text, size_t from, size_t size);

#endif
