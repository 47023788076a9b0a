/* Tells text, UTF-16 and .npy apart, and refuses archives and compressed data with advice. */
#include "lib/input/cutter.h"

#include "lib/core/signature.h"
#include "lib/core/text.h"

#include <string.h>

/* Reads a byte at a time, and only while the bytes so far might start a signature. So it never
 * waits longer than it must, and the window ends where the signature does. Returns null if there is
 * no signature, or the source fails. */
static const Signature *read_signature(Source *source) {
    for (;;) {
        bool undecided = false;
        const Signature *const found =
            find_signature(source->window, source->window_size, &undecided);
        if (found || !undecided || source->ended || !source_fill(source, 1, true)) {
            return found;
        }
    }
}

/* Returns false with a fault if the file is of a kind that the library does not read. */
static bool start_format(Cutter *cutter, const Signature *signature, Fault *fault) {
    switch (signature->kind) {
    case FILE_NPY: cutter->format = FORMAT_NPY; return true;
    case FILE_UTF16_LITTLE:
    case FILE_UTF16_BIG:
        source_take(&cutter->source, cutter->source.window_size);
        cutter->source.utf16 = true;
        cutter->source.big_endian = signature->kind == FILE_UTF16_BIG;
        cutter->format = FORMAT_TEXT;
        return true;
    case FILE_ZIP:
        return fault_at(fault, 0, 0,
                        "this is a zip archive; run: unzip -p FILE | tetro (if it is an xlsx "
                        "workbook, save the sheet as CSV instead, and use --layout bare)");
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

static bool cut_known_format(Cutter *cutter, CutRequest request, Chunk *chunk) {
    return cutter->format == FORMAT_NPY ? cut_npy(&cutter->npy, &cutter->source, request, chunk)
                                        : cut_text(&cutter->text, &cutter->source, request, chunk);
}

static bool cut_first(Cutter *cutter, CutRequest request, Chunk *chunk) {
    const bool detects = request.verbatim_up_to == 0;
    const Signature *const signature = detects ? read_signature(&cutter->source) : NULL;
    if (cutter->source.failure != TETRO_OK) {
        return false;
    }
    if (signature) {
        return start_format(cutter, signature, &chunk->fault) &&
               cut_known_format(cutter, request, chunk);
    }
    cutter->format = FORMAT_TEXT;
    const bool is_cut = cut_known_format(cutter, request, chunk);
    if (detects && starts_tar_archive(chunk)) {
        cutter->format = FORMAT_UNKNOWN;
        chunk->size = 0;
        return fault_at(&chunk->fault, 0, 0,
                        "this is a tar archive; unpack it, and name its folder");
    }
    return is_cut;
}

bool cut_chunk(Cutter *cutter, Buffer *storage, CutRequest request, Chunk *chunk) {
    Source *const source = &cutter->source;
    request.largest = request.may_wait ? SIZE_MAX : request.largest;
    /* A sliced line and an array in Fortran order stay in the window for many chunks. Moving the
     * window to each chunk's own storage would copy all of it every time. */
    const bool window_is_kept = cutter->text.sliced_size > 0 || cutter->npy.next_grid > 0;
    if (source->window_size > request.largest || (window_is_kept && !request.may_wait)) {
        return false;
    }
    chunk->bytes = (const uint8_t *)""; /* C allows no arithmetic on null, even adding 0 */
    chunk->size = chunk->range.size = chunk->line_offset = 0;
    chunk->last = chunk->line_goes_on = false;
    chunk->fault.status = TETRO_OK;
    const bool is_cut =
        source_move_to(source, storage) &&
        (cutter->format == FORMAT_UNKNOWN ? cut_first(cutter, request, chunk)
                                          : cut_known_format(cutter, request, chunk));
    if (source->failure != TETRO_OK) {
        fault_of(&chunk->fault, source->failure);
    }
    chunk->last |= chunk->fault.status != TETRO_OK;
    chunk->format = cutter->format;
    chunk->end_offset = source_offset(source);
    return is_cut || chunk->last;
}

bool cutter_read_range(const Source *source, Buffer *storage, Chunk *chunk) {
    if (chunk->format == FORMAT_TEXT) {
        return read_lines_of_range(source, storage, chunk);
    }
    chunk->bytes = source_read_at(source, chunk->range.offset, 0, chunk->range.size, storage);
    return chunk->bytes;
}

void cutter_rewind(Cutter *cutter, const Chunk *chunk) {
    source_seek(&cutter->source, chunk->range.offset);
    if (chunk->format == FORMAT_TEXT) {
        cutter->text = (TextCutter){.position = chunk->range_position};
    } else {
        cutter->npy = (NpyCutter){chunk->array, .bytes_left = chunk->array_left};
    }
}
