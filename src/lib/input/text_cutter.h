/* Cuts text into chunks of whole lines. A line ends with LF, CR or CR LF. */
#ifndef LIB_INPUT_TEXT_CUTTER_H
#define LIB_INPUT_TEXT_CUTTER_H

#include "lib/input/chunk.h"

typedef struct {
    size_t verbatim_up_to; /* these two settings are described in cutter.h */
    bool slices_lines;

    LinePosition position; /* of the first byte of the source's window */
    size_t searched;       /* this many bytes at the start of the window hold no line end */
    bool at_last_line;

    /* Text that is cut into slices stays at the start of the window until its last slice. */
    size_t sliced_size; /* 0 if there is no such text */
    size_t next_slice;  /* an offset in it */
} TextCutter;

bool cut_text(TextCutter *cutter, Source *source, CutRequest request, Chunk *chunk);

/* Does the work of cutter_read_range for text. */
bool read_lines_of_range(const Source *source, Buffer *storage, Chunk *chunk);

/* The offset of the first CR or LF at or after `from`, or `size` if there is none. */
size_t find_line_end(const uint8_t *text, size_t from, size_t size);

#endif
