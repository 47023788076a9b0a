/* Cuts text into chunks of whole lines, which end with LF, CR or CR LF. There are two exceptions: a
 * byte range is cut anywhere, and a very long line may be cut into slices. */
#include "lib/core/text.h"
#include "lib/input/cutter.h"
#include "lib/simd/scan.h"

#include <string.h>

/* The size of the window up to and including its last line end, or 0 if it has none. It searches
 * backwards in short steps, since the last line end is usually near. */
static size_t whole_lines_size(const TextCutter *cutter, const Source *source, bool only_lf) {
    enum { BACKWARD_STEP = 256 };
    const uint8_t *const text = source->window;
    const uint8_t other_end = only_lf ? '\n' : '\r';
    for (size_t end = source->window_size; end > cutter->searched;) {
        const size_t step = MIN(end - cutter->searched, BACKWARD_STEP);
        const size_t start = end - step;
        if (memchr(text + start, '\n', step) || memchr(text + start, other_end, step)) {
            while (text[end - 1] != '\n' && text[end - 1] != other_end) {
                end--;
            }
            return end;
        }
        end = start;
    }
    return 0;
}

/* ---- Byte ranges ---- */

/* A byte range may start and end in the middle of a line. Its thread reads on to the first line end
 * past the range, and the next range's thread skips to that same place. */

static size_t first_line_start(LinePosition position, const uint8_t *text, size_t size) {
    if (position == POSITION_MID_LINE) {
        return next_line_start(text, size, find_line_end(text, 0, size));
    }
    return position == POSITION_AFTER_CR && text[0] == '\n';
}

bool read_lines_of_range(const Source *source, Buffer *storage, Chunk *chunk) {
    /* The bytes past the range are read twice, so start with one page of them, which most lines
     * fit. Double that until the line ends, but give up at the size of the range itself. */
    enum { FIRST_EXTRA = 4 << 10 };
    const ByteRange range = chunk->range;
    for (size_t have = 0, extra = FIRST_EXTRA; have < 2 * range.size; extra *= 2) {
        const size_t size = range.size + MIN(extra, range.size);
        const uint8_t *const text = source_read_at(source, range.offset, have, size, storage);
        if (!text) {
            return false;
        }
        /* The byte after the line end must be there too, to tell CR from CR LF. */
        const size_t end = find_line_end(text, range.size, size);
        if (end + 1 < size) {
            const size_t start = first_line_start(chunk->range_position, text, size);
            chunk->bytes = text + start;
            chunk->size = next_line_start(text, size, end) - start;
            return true;
        }
        have = size;
    }
    return false;
}

/* Skips the rest of a line that belongs to an earlier chunk, as far as it has been read. */
static void skip_to_line_start(TextCutter *cutter, Source *source) {
    if (cutter->position == POSITION_MID_LINE) {
        source_take(source, find_line_end(source->window, 0, source->window_size));
        if (source->window_size > 0) {
            const uint8_t line_end = *source_take(source, 1);
            cutter->position = line_end == '\r' ? POSITION_AFTER_CR : POSITION_LINE_START;
        }
    }
    if (cutter->position == POSITION_AFTER_CR && source->window_size > 0) {
        source_take(source, source->window[0] == '\n');
        cutter->position = POSITION_LINE_START;
    }
}

/* ---- Slices of a long line ---- */

static bool is_in_cell(uint8_t byte) {
    return is_digit(byte) || byte == '-';
}

/* Looks from `at` on for three plain integers in a row, each after a single space. The slice ends
 * after the second, at `*end`, and the next slice starts with the first, whose offset is returned.
 * Returns 0 if the line ends before there is such a place. */
static size_t find_slice_end(const uint8_t *text, size_t at, size_t size, size_t *end) {
    size_t spaces[SLICE_OVERLAP + 1] = {0};
    for (size_t count = 0; at + 1 < size && text[at] != '\n' && text[at] != '\r'; at++) {
        if (text[at] == ' ' && is_in_cell(text[at + 1])) {
            spaces[count++] = at;
        } else if (!is_in_cell(text[at])) {
            count = 0;
        }
        if (count == COUNT_OF(spaces)) {
            *end = at;
            return spaces[0] + 1;
        }
    }
    return 0;
}

/* A quote or a comment may run past the slice's end, so a slice with one takes all the rest. */
static void take_slice(TextCutter *cutter, Source *source, size_t wanted, Chunk *chunk) {
    const uint8_t *const text = source->window + cutter->next_slice;
    const size_t left = cutter->sliced_size - cutter->next_slice;
    size_t size = 0;
    const size_t next = find_slice_end(text, wanted, left, &size);
    chunk->bytes = text;
    chunk->line_offset = cutter->next_slice;
    chunk->line_goes_on = next > 0 && find_line_end(text, 0, size) == size &&
                          !memchr(text, '#', size) && !memchr(text, '"', size);
    chunk->size = chunk->line_goes_on ? size : left;
    chunk->last = cutter->at_last_line && !chunk->line_goes_on;
    cutter->next_slice += next;
    if (!chunk->line_goes_on) {
        source_take(source, cutter->sliced_size);
        cutter->sliced_size = cutter->next_slice = 0;
    }
}

/* ---- Whole lines ---- */

/* Takes the lines in the first `size` bytes of the window, or the first slice of them. */
static void take_lines(TextCutter *cutter, Source *source, size_t size, CutRequest request,
                       Chunk *chunk) {
    if (request.slices_lines && size > 2 * request.wanted) {
        cutter->sliced_size = size;
        take_slice(cutter, source, request.wanted, chunk);
    } else {
        chunk_take(chunk, source, size);
        chunk->last = cutter->at_last_line;
    }
}

/* Takes all of the window, which has no line end and may be empty. */
static bool take_last_line(TextCutter *cutter, Source *source, CutRequest request, Chunk *chunk) {
    enum { CTRL_Z = 0x1A }; /* DOS programs end a file with it */
    size_t size = source->window_size;
    if (source->partial_size > 0) {
        return fault_at(&chunk->fault, 0, size + 1,
                        "the input is cut short inside a UTF-16 character");
    }
    if (!request.verbatim_up_to && size > 0 && source->window[size - 1] == CTRL_Z) {
        size--;
    }
    cutter->at_last_line = true;
    take_lines(cutter, source, size, request, chunk);
    return true;
}

/* Takes any whole lines that are already in the window before reading, since a read may block. */
static bool read_lines(TextCutter *cutter, Source *source, CutRequest request, Chunk *chunk) {
    for (bool has_read = false;; has_read = true) {
        skip_to_line_start(cutter, source);
        if (source->window_size > TETRO_MAX_LINE_BYTES &&
            find_line_end(source->window, cutter->searched, source->window_size) >
                TETRO_MAX_LINE_BYTES) {
            return fault_at(&chunk->fault, 0, TETRO_MAX_LINE_BYTES + 1,
                            "the line is longer than the limit of 64 MiB");
        }
        const size_t size = whole_lines_size(cutter, source, request.verbatim_up_to > 0);
        cutter->searched = source->window_size - size;
        if (size > 0) {
            const uint8_t line_end = source->window[size - 1];
            cutter->position = line_end == '\r' ? POSITION_AFTER_CR : POSITION_LINE_START;
            take_lines(cutter, source, size, request, chunk);
            return true;
        }
        if (source->ended ||
            (request.verbatim_up_to > 0 && source->window_size > request.verbatim_up_to)) {
            return take_last_line(cutter, source, request, chunk);
        }
        if (source->window_size + request.wanted > request.largest) {
            return false;
        }
        /* The line being skipped may be too long. The byte range that owns it will detect that, so
         * wait for that chunk before skipping any further. */
        if (!request.may_wait && cutter->position == POSITION_MID_LINE && has_read) {
            return false;
        }
        const size_t within_limit = TETRO_MAX_LINE_BYTES + 1 - source->window_size;
        if (!source_fill(source, MIN(request.wanted, within_limit), request.may_wait)) {
            return false;
        }
    }
}

bool cut_text(TextCutter *cutter, Source *source, CutRequest request, Chunk *chunk) {
    if (cutter->sliced_size > 0) {
        take_slice(cutter, source, request.wanted, chunk);
        return true;
    }
    /* read_lines_of_range may read twice the range's size, so the input must have that much. */
    if (!request.may_skip || source_seekable_size(source) < 2 * (uint64_t)request.wanted) {
        return read_lines(cutter, source, request, chunk);
    }
    if (request.wanted > request.largest) {
        return false;
    }
    chunk_skip(chunk, source, request.wanted);
    chunk->range_position = cutter->position;
    cutter->position = POSITION_MID_LINE;
    cutter->searched = 0;
    return true;
}
