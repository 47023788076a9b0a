/* Cuts the input into chunks. cutter.c detects the format from the first bytes, and leaves the
 * cutting to text_cutter.c or npy_cutter.c. */
#ifndef LIB_INPUT_CUTTER_H
#define LIB_INPUT_CUTTER_H

#include "lib/input/chunk.h"

typedef struct {
    size_t wanted;  /* the chunk's rough size; it may be smaller if no more input has arrived */
    size_t largest; /* the size that it must not pass, unless `may_wait` is set */
    bool may_wait;  /* no other chunk is in use, so wait for input and take as much as is needed */
    bool may_skip;  /* the chunk may be a byte range */
    bool slices_lines; /* a long line may come in several chunks, as it may hold many grids */
    bool slow_engine;  /* take few grids, since a chunk gives no answer until all of it is solved */
    /* If this is not 0, the input is text whatever it starts with, only LF ends a line, and no byte
     * is dropped. A line that is longer than this may be cut short, and then ends the input. */
    size_t verbatim_up_to;
} CutRequest;

typedef struct {
    LinePosition position; /* of the first byte of the source's window */
    size_t searched;       /* this many bytes at the start of the window hold no line end */
    bool at_last_line;

    /* Text that is cut into slices stays at the start of the window until its last slice. */
    size_t sliced_size; /* 0 if there is no such text */
    size_t next_slice;  /* an offset in it */
} TextCutter;

typedef struct {
    NpyArray array;
    uint64_t bytes_left; /* of that array's cells; 0 when a header comes next */
    uint64_t next_grid;  /* of an array in Fortran order, which stays in the window until its end */
} NpyCutter;

/* To start one, set the source and zero the rest. */
typedef struct {
    Source source;
    Format format;
    TextCutter text;
    NpyCutter npy;
} Cutter;

/* Bytes that must be copied go into `storage`. Returns false if the request allows no chunk now.
 * With `may_wait`, which the first call must set, it always returns true. */
bool cut_chunk(Cutter *cutter, Buffer *storage, CutRequest request, Chunk *chunk);

/* Reads the bytes of a chunk that is a byte range, on any thread. Returns false, with no fault, if
 * the read fails or the last line runs too far past the range. Then call cutter_rewind. */
bool cutter_read_range(const Source *source, Buffer *storage, Chunk *chunk);

/* Goes back to the start of a chunk that is a byte range, to cut the input from there again. */
void cutter_rewind(Cutter *cutter, const Chunk *chunk);

/* These do the work of the calls above for one format. The first two return false if the request
 * allows no chunk now, or if they have set the fault of the chunk or the source. */
bool cut_text(TextCutter *cutter, Source *source, CutRequest request, Chunk *chunk);
bool cut_npy(NpyCutter *cutter, Source *source, CutRequest request, Chunk *chunk);
bool read_lines_of_range(const Source *source, Buffer *storage, Chunk *chunk);

#endif
