/* Detects the input's format from its first bytes, and has that format's cutter make the chunks. */
#ifndef LIB_INPUT_CUTTER_H
#define LIB_INPUT_CUTTER_H

#include "lib/input/npy_cutter.h"
#include "lib/input/text_cutter.h"

/* A larger chunk is cut only while no other is in use, so that only one buffer grows so large. */
enum { LARGEST_SHARED_CHUNK = 4 << 20 };

/* The `largest` of a caller that has no other chunk in use, and so nothing to do but wait. */
#define CUT_UNLIMITED SIZE_MAX

/* The caller sets the source and the settings after it, and zeroes the rest. */
typedef struct {
    Source source;
    Buffer *utf16_staging;
    /* If this is not 0, the input is text whatever it starts with, only LF ends a line, and no byte
     * is dropped. A line that is longer than this may be cut short, and then ends the input. */
    size_t verbatim_up_to;
    bool slices_lines; /* a long line may come in several chunks, as it may hold many grids */
    bool slow_engine;  /* so a chunk has no more grids than it must */
    bool cuts_ranges;  /* chunks may be byte ranges; this may change between chunks */

    Format format;
    TextCutter text;
    NpyCutter npy;
} Cutter;

/* Cuts a chunk of about `wanted` bytes, or fewer if no more have arrived. Bytes that must be copied
 * go into `storage`. Returns false if it would have to wait for input, or pass `largest` bytes.
 * With CUT_UNLIMITED, which the first call must give, it does both as needed and returns true. */
bool cut_chunk(Cutter *cutter, Buffer *storage, size_t wanted, size_t largest, Chunk *chunk);

/* Reads the bytes of a chunk that is a byte range, on any thread. Returns false, with no fault, if
 * the read fails or the last line runs too far past the range. Then call cutter_rewind. */
bool cutter_read_range(const Source *source, Buffer *storage, Chunk *chunk);

/* Goes back to the start of a chunk that is a byte range, to cut the input from there again. */
void cutter_rewind(Cutter *cutter, const Chunk *chunk);

#endif
