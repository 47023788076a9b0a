#include "lib/input/cutter.h"

#include "lib/core/signature.h"
#include "lib/core/text.h"
#include "lib/simd/scan.h"

#include <inttypes.h>
#include <string.h>

/* Searching for two bytes takes two passes; short ones keep the first from running far ahead. */
enum { SEARCH_STEP = 1024, BACKWARD_STEP = 256, CTRL_Z = 0x1A };

size_t find_line_end(const uint8_t *text, size_t from, size_t size) {
    for (size_t at = from; at < size; at += SEARCH_STEP) {
        const size_t step = MIN(size - at, SEARCH_STEP);
        const uint8_t *const lf = memchr(text + at, '\n', step);
        const uint8_t *const cr = memchr(text + at, '\r', lf ? (size_t)(lf - text) - at : step);
        if (cr || lf) {
            return (size_t)((cr ? cr : lf) - text);
        }
    }
    return size;
}

/* The size of the whole lines that start the window, or 0. */
static size_t whole_lines(const Cutter *cutter) {
    const uint8_t *const text = cutter->source.window;
    const uint8_t other_end = cutter->verbatim_up_to ? '\n' : '\r';
    for (size_t end = cutter->source.window_size; end > cutter->searched;) {
        const size_t step = MIN(end - cutter->searched, BACKWARD_STEP);
        const size_t start = end - step;
        if (memchr(text + start, '\n', step) || memchr(text + start, other_end, step)) {
            for (; end > start; end--) {
                if (text[end - 1] == '\n' || text[end - 1] == other_end) {
                    return end;
                }
            }
        }
        end = start;
    }
    return 0;
}

typedef enum { CUT_DONE, CUT_AGAIN } Cut;

static Cut take(Cutter *cutter, size_t size, Chunk *chunk) {
    chunk->bytes = source_take(&cutter->source, size);
    chunk->size = size;
    return CUT_DONE;
}

/* Ends the input, with whatever fault the chunk has been given. */
static Cut finish(Chunk *chunk) {
    chunk->last = true;
    return CUT_DONE;
}

static Cut interrupted(const Cutter *cutter, Pull pull, Chunk *chunk) {
    if (pull == PULL_AGAIN) {
        return CUT_AGAIN;
    }
    fault_of(&chunk->fault, cutter->source.failure);
    return finish(chunk);
}

/* ---- Ranges ---- */

static Cut take_range(Cutter *cutter, size_t size, Chunk *chunk) {
    const uint64_t start = source_offset(&cutter->source);
    chunk->range = (ByteRange){start, size, cutter->seam, cutter->array_left};
    chunk->size = size;
    source_seek(&cutter->source, start + size);
    cutter->searched = 0;
    return CUT_DONE;
}

/* Where the first line after the seam starts, if the bytes hold all that comes before it. */
static size_t first_line_start(Seam seam, const uint8_t *text, size_t size) {
    if (seam == SEAM_IN_LINE) {
        return next_line_start(text, size, find_line_end(text, 0, size));
    }
    return seam == SEAM_AFTER_CR && text[0] == '\n';
}

/* A range may reach as far again past its end. Both neighbours of a seam find the same line end,
 * each by itself. */
bool fetch_chunk(const Source *source, Buffer *home, Chunk *chunk) {
    enum { FIRST_REACH = 4 << 10 };
    const ByteRange *const range = &chunk->range;
    if (chunk->format == FORMAT_NPY) {
        chunk->bytes = source_fetch(source, range->start, 0, range->size, home);
        return chunk->bytes;
    }
    for (size_t fetched = 0, reach = FIRST_REACH; fetched < 2 * range->size; reach *= 2) {
        const size_t size = range->size + MIN(reach, range->size);
        const uint8_t *const text = source_fetch(source, range->start, fetched, size, home);
        if (!text) {
            return false;
        }
        /* The byte after the line end must be there too, to tell CR from CR LF. */
        const size_t end = find_line_end(text, range->size, size);
        if (end + 1 < size) {
            const size_t start = first_line_start(range->seam, text, size);
            chunk->bytes = text + start;
            chunk->size = next_line_start(text, size, end) - start;
            return true;
        }
        fetched = size;
    }
    return false;
}

void cutter_rewind(Cutter *cutter, const Chunk *range) {
    source_seek(&cutter->source, range->range.start);
    cutter->seam = range->range.seam;
    cutter->array = range->array;
    cutter->array_left = range->range.array_left;
    cutter->searched = cutter->held = 0;
    cutter->holds_last_line = false;
}

/* ---- Text ---- */

static Cut line_too_long(Chunk *chunk) {
    fault_at(&chunk->fault, 0, TETRO_MAX_LINE_BYTES + 1,
             "the line is longer than the limit of 64 MiB");
    return finish(chunk);
}

static bool is_in_cell(uint8_t byte) {
    return is_digit(byte) || byte == '-';
}

/* Looks from `at` on for three plain cells with single spaces before them. Returns where the first
 * starts and sets `*end` to where the second ends, or returns 0 at `size` or a line's end. */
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

/* A quote or a comment may reach past a slice, so a slice that has one takes all the rest. */
static Cut take_slice(Cutter *cutter, size_t wanted, Chunk *chunk) {
    const uint8_t *const text = cutter->source.window + cutter->given;
    const size_t left = cutter->held - (size_t)cutter->given;
    size_t size = 0;
    const size_t next = find_slice_end(text, wanted, left, &size);
    chunk->bytes = text;
    chunk->line_offset = (size_t)cutter->given;
    chunk->line_goes_on = next > 0 && find_line_end(text, 0, size) == size &&
                          !memchr(text, '#', size) && !memchr(text, '"', size);
    chunk->size = chunk->line_goes_on ? size : left;
    cutter->given += next;
    if (!chunk->line_goes_on) {
        source_take(&cutter->source, cutter->held);
        cutter->held = 0;
        cutter->searched = 0;
    }
    return CUT_DONE;
}

/* `size` bytes start the window, and end where a line does. */
static Cut take_lines(Cutter *cutter, size_t size, size_t wanted, Chunk *chunk) {
    if (!cutter->slices_lines || size <= 2 * wanted) {
        return take(cutter, size, chunk);
    }
    cutter->held = size;
    cutter->given = 0;
    return take_slice(cutter, wanted, chunk);
}

static Cut take_last_line(Cutter *cutter, size_t wanted, Chunk *chunk) {
    const Source *const source = &cutter->source;
    size_t size = source->window_size;
    if (source->utf16_size > 0) {
        fault_at(&chunk->fault, 0, size + 1, "the input is cut short inside a UTF-16 character");
        return finish(chunk);
    }
    if (!cutter->verbatim_up_to && size > 0 && source->window[size - 1] == CTRL_Z) {
        size--;
    }
    cutter->holds_last_line = true;
    take_lines(cutter, size, wanted, chunk);
    chunk->last = !chunk->line_goes_on;
    return CUT_DONE;
}

static Cut take_range_of_lines(Cutter *cutter, size_t size, Chunk *chunk) {
    take_range(cutter, size, chunk);
    cutter->seam = SEAM_IN_LINE;
    return CUT_DONE;
}

/* Takes from the window as much as it has of what comes before the next line. */
static void pass_seam(Cutter *cutter) {
    Source *const source = &cutter->source;
    if (cutter->seam == SEAM_IN_LINE) {
        source_take(source, find_line_end(source->window, 0, source->window_size));
        if (source->window_size > 0) {
            cutter->seam = *source_take(source, 1) == '\r' ? SEAM_AFTER_CR : SEAM_CLEAN;
        }
    }
    if (cutter->seam == SEAM_AFTER_CR && source->window_size > 0) {
        source_take(source, source->window[0] == '\n');
        cutter->seam = SEAM_CLEAN;
    }
}

static Cut cut_text(Cutter *cutter, size_t wanted, size_t largest, Chunk *chunk) {
    const bool alone = largest == CUT_ALONE;
    Source *const source = &cutter->source;
    if (cutter->held > 0) {
        take_slice(cutter, wanted, chunk);
        chunk->last = cutter->holds_last_line && !chunk->line_goes_on;
        return CUT_DONE;
    }
    if (cutter->cuts_ranges && source_fetchable(source) >= 2 * (uint64_t)wanted) {
        return alone || wanted <= largest ? take_range_of_lines(cutter, wanted, chunk) : CUT_AGAIN;
    }
    /* The bytes that told the format may be whole lines already, and a pull might wait. */
    for (bool has_pulled = false;; has_pulled = true) {
        pass_seam(cutter);
        if (source->window_size > TETRO_MAX_LINE_BYTES &&
            find_line_end(source->window, cutter->searched, source->window_size) >
                TETRO_MAX_LINE_BYTES) {
            return line_too_long(chunk);
        }
        const size_t size = whole_lines(cutter);
        cutter->searched = source->window_size - size;
        if (size > 0) {
            cutter->seam = source->window[size - 1] == '\r' ? SEAM_AFTER_CR : SEAM_CLEAN;
            return take_lines(cutter, size, wanted, chunk);
        }
        if (source->ended ||
            (cutter->verbatim_up_to > 0 && source->window_size > cutter->verbatim_up_to)) {
            return take_last_line(cutter, wanted, chunk);
        }
        if (!alone && source->window_size + wanted > largest) {
            return CUT_AGAIN;
        }
        /* Until the range before is solved, the line that it ends in might be endless. */
        if (!alone && cutter->seam == SEAM_IN_LINE && has_pulled) {
            return CUT_AGAIN;
        }
        const size_t within_limit = TETRO_MAX_LINE_BYTES + 1 - source->window_size;
        const Pull pull = source_pull(source, MIN(wanted, within_limit), alone);
        if (pull != PULL_DONE) {
            return interrupted(cutter, pull, chunk);
        }
    }
}

/* ---- .npy ---- */

/* Takes headers until one promises data. Returns false, with `*cut` set, if none does now. */
static bool start_array(Cutter *cutter, bool alone, Chunk *chunk, Cut *cut) {
    Source *const source = &cutter->source;
    *cut = CUT_DONE;
    while (cutter->array_left == 0) {
        size_t needed = 0;
        if (!npy_header_size(source->window, source->window_size, &needed, &chunk->fault)) {
            break;
        }
        if (source->window_size >= needed) {
            if (!npy_parse_header(source_take(source, needed), needed, &cutter->array,
                                  &chunk->fault)) {
                break;
            }
            cutter->array_left = cutter->array.data_size;
        } else if (source->ended) {
            if (source->window_size > 0) {
                fault_at(&chunk->fault, 0, 0, "the input is cut short inside a .npy header");
            }
            break;
        } else {
            const Pull pull = source_pull_to(source, needed, alone);
            if (pull != PULL_DONE) {
                *cut = interrupted(cutter, pull, chunk);
                return false;
            }
        }
    }
    chunk->last = cutter->array_left == 0;
    return !chunk->last;
}

/* Each slice has about as many cells as a chunk in C order would. */
static Cut take_fortran_grids(Cutter *cutter, size_t wanted, Chunk *chunk) {
    enum { LEAST_GRIDS = 64 }; /* neighbours share cache lines */
    const NpyArray *const array = &cutter->array;
    const uint64_t fitting =
        MAX(wanted / (array->data_size / array->grids), MIN(wanted, LEAST_GRIDS));
    chunk->array = *array;
    chunk->bytes = cutter->source.window;
    chunk->size = cutter->held;
    chunk->first_grid = cutter->given;
    chunk->grid_count = MIN(fitting, array->grids - cutter->given);
    cutter->given += chunk->grid_count;
    if (cutter->given == array->grids) {
        source_take(&cutter->source, cutter->held);
        cutter->array_left = 0;
        cutter->held = 0;
    }
    return CUT_DONE;
}

static Cut cut_npy(Cutter *cutter, size_t wanted, size_t largest, Chunk *chunk) {
    const bool alone = largest == CUT_ALONE;
    Source *const source = &cutter->source;
    if (cutter->held > 0) {
        return take_fortran_grids(cutter, wanted, chunk);
    }
    Cut cut = CUT_DONE;
    if (!start_array(cutter, alone, chunk, &cut)) {
        return cut;
    }
    const NpyArray *const array = &cutter->array;
    /* In Fortran order no grid is complete before the whole array is. */
    const size_t unit = array->fortran_order ? (size_t)MIN(array->data_size, SIZE_MAX)
                                             : type_size(array->format.type);
    const size_t most = (size_t)MIN(MAX(wanted, unit), cutter->array_left);
    if (!alone && most > largest) {
        return CUT_AGAIN;
    }
    chunk->array = *array;
    chunk->first_grid = (array->data_size - cutter->array_left) / (array->data_size / array->grids);
    if (cutter->cuts_ranges && !array->fortran_order && source_fetchable(source) >= most) {
        take_range(cutter, most & ~(unit - 1), chunk); /* a cell's size is a power of two */
        cutter->array_left -= chunk->size;
        return CUT_DONE;
    }
    Pull pull = PULL_DONE;
    if (!array->fortran_order) {
        pull = source_pull(source, most - source->window_size, alone);
    }
    if (pull == PULL_DONE) {
        pull = source_pull_to(source, unit, alone);
    }
    if (pull != PULL_DONE) {
        return interrupted(cutter, pull, chunk);
    }
    if (source->window_size < unit) {
        const uint64_t missing = cutter->array_left - source->window_size;
        fault_at(&chunk->fault, 0, 0,
                 "the input is cut short: the .npy array lacks %" PRIu64 " of its %" PRIu64
                 " bytes",
                 missing, array->data_size);
        return finish(chunk);
    }
    if (array->fortran_order) {
        cutter->held = unit;
        cutter->given = 0;
        return take_fortran_grids(cutter, wanted, chunk);
    }
    take(cutter, source->window_size - source->window_size % unit, chunk);
    cutter->array_left -= chunk->size;
    return CUT_DONE;
}

/* ---- Telling the format ---- */

/* Pulls a byte at a time, and only while the bytes so far might start a signature. So it never
 * waits longer than it must, and the window ends where the signature does. */
static Pull pull_signature(Source *source, const Signature **found) {
    for (;;) {
        bool undecided = false;
        *found = find_signature(source->window, source->window_size, &undecided);
        if (*found || !undecided || source->ended) {
            return PULL_DONE;
        }
        const Pull pull = source_pull(source, 1, true);
        if (pull != PULL_DONE) {
            return pull;
        }
    }
}

/* Returns false with a fault if the file is of a kind that the library does not read. */
static bool take_signature(Cutter *cutter, const Signature *signature, Fault *fault) {
    switch (signature->kind) {
    case FILE_NPY: cutter->format = FORMAT_NPY; return true;
    case FILE_UTF16_LITTLE:
    case FILE_UTF16_BIG:
        cutter->format = FORMAT_TEXT;
        source_take(&cutter->source, cutter->source.window_size);
        source_transcode_utf16(&cutter->source, cutter->utf16_staging,
                               signature->kind == FILE_UTF16_BIG);
        return true;
    case FILE_ZIP:
        return fault_at(
            fault, 0, 0,
            "this is a zip archive; run: unzip -p FILE | tetro (if it is an xlsx "
            "workbook, save the sheet as CSV instead, and run: tetro solve --layout bare "
            "FILE.csv)");
    case FILE_COMPRESSED: break;
    }
    return fault_at(fault, 0, 0,
                    "this is %s data; decompress it first, or if it holds grids, name the file, as "
                    "in: tetro solve FILE",
                    signature->program);
}

/* A tar archive has no signature at its start, but one inside what reads as its first line. */
static bool starts_tar_archive(const Chunk *chunk) {
    enum { MARK_AT = 257, MARK_END = MARK_AT + sizeof "ustar" - 1 };
    return chunk->size >= MARK_END && memcmp(chunk->bytes + MARK_AT, "ustar", 5) == 0 &&
           memchr(chunk->bytes, '\0', MARK_AT) &&
           find_line_end(chunk->bytes, 0, MARK_AT) == MARK_AT;
}

static Cut cut_first(Cutter *cutter, size_t wanted, Chunk *chunk) {
    const Signature *signature = NULL;
    const Pull pull = pull_signature(&cutter->source, &signature);
    if (pull != PULL_DONE) {
        return interrupted(cutter, pull, chunk);
    }
    if (signature && !take_signature(cutter, signature, &chunk->fault)) {
        return finish(chunk);
    }
    if (signature) {
        return CUT_AGAIN;
    }
    cutter->format = FORMAT_TEXT;
    while (cut_text(cutter, wanted, CUT_ALONE, chunk) == CUT_AGAIN) {
    }
    if (!starts_tar_archive(chunk)) {
        return CUT_DONE;
    }
    cutter->format = FORMAT_UNKNOWN;
    chunk->size = 0;
    fault_at(&chunk->fault, 0, 0, "this is a tar archive; unpack it, and name its folder");
    return finish(chunk);
}

static Cut cut_any(Cutter *cutter, size_t wanted, size_t largest, Chunk *chunk) {
    if (cutter->format == FORMAT_UNKNOWN && cutter->verbatim_up_to > 0) {
        cutter->format = FORMAT_TEXT;
    }
    switch (cutter->format) {
    case FORMAT_TEXT: return cut_text(cutter, wanted, largest, chunk);
    case FORMAT_NPY: return cut_npy(cutter, wanted, largest, chunk);
    case FORMAT_UNKNOWN: break;
    }
    return cut_first(cutter, wanted, chunk);
}

bool cut_chunk(Cutter *cutter, Buffer *home, size_t wanted, size_t largest, Chunk *chunk) {
    const bool alone = largest == CUT_ALONE;
    chunk->bytes = (const uint8_t *)""; /* C allows no arithmetic on null, even adding 0 */
    chunk->size = chunk->range.size = 0;
    chunk->last = chunk->line_goes_on = false;
    chunk->line_offset = 0;
    chunk->fault.status = TETRO_OK;
    Cut cut = CUT_AGAIN;
    /* Moving held bytes to another home would copy them all again for each slice. */
    if (!alone && (cutter->source.window_size > largest || cutter->held > 0)) {
        return false;
    }
    if (source_move_to(&cutter->source, home)) {
        do {
            cut = cut_any(cutter, wanted, largest, chunk);
        } while (cut == CUT_AGAIN && alone);
    } else {
        fault_of(&chunk->fault, TETRO_NO_MEMORY);
        cut = finish(chunk);
    }
    chunk->format = cutter->format;
    chunk->end_offset = source_offset(&cutter->source);
    return cut == CUT_DONE;
}
