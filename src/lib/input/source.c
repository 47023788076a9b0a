/* Fills the source's window from memory, a callback or a file, and turns UTF-16 into UTF-8. */
#include "lib/input/source.h"

#include "lib/core/text.h"

#include <string.h>
#include <unistd.h>

static bool window_lies_in_data(const Source *source) {
    return !source->read && !source->utf16;
}

static bool fail(Source *source, tetro_status status) {
    source->failure = status;
    return false;
}

bool source_move_to(Source *source, Buffer *storage) {
    source->storage = storage;
    if (window_lies_in_data(source)) {
        return true;
    }
    /* If the window is in this buffer already, it fits, so this does not reallocate under it. */
    if (!buffer_reserve(storage, source->window_size)) {
        return fail(source, TETRO_NO_MEMORY);
    }
    if (source->window_size > 0 && source->window != storage->data) {
        memmove(storage->data, source->window, source->window_size);
    }
    source->window = storage->data;
    return true;
}

/* Makes room for `size` more bytes after the window. Returns null, with `failure` set, if memory
 * ran out. */
static uint8_t *room_after_window(Source *source, size_t size) {
    Buffer *const storage = source->storage;
    if (!source_move_to(source, storage) || !buffer_reserve(storage, source->window_size + size)) {
        fail(source, TETRO_NO_MEMORY);
        return NULL;
    }
    source->window = storage->data;
    return (uint8_t *)storage->data + source->window_size;
}

/* Adds the number of bytes that it read to `*size`. Returns false as source_fill does. */
static bool read_into(Source *source, uint8_t *room, size_t wanted, bool may_wait, size_t *size) {
    size_t count = 0;
    if (source->read) {
        ptrdiff_t result = 0;
        do {
            result = source->read(source->context, room, wanted, may_wait);
        } while (result == TETRO_READ_AGAIN && may_wait);
        if (result == TETRO_READ_AGAIN) {
            return false;
        }
        if (result < 0 || (size_t)result > wanted) {
            return fail(source, TETRO_READ_FAILED);
        }
        count = (size_t)result;
    } else {
        count = (size_t)MIN(wanted, source->size - source->bytes_read);
        memcpy(room, source->data + source->bytes_read, count);
    }
    source->ended = count == 0;
    source->bytes_read += count;
    *size += count;
    return true;
}

/* ---- UTF-16 ---- */

static uint32_t unit_at(const uint8_t *bytes, bool big_endian) {
    return (uint32_t)bytes[!big_endian] << 8 | bytes[big_endian];
}

bool convert_ascii(const uint8_t *utf16, bool big_endian, uint8_t *utf8) {
    uint64_t units = 0;
    memcpy(&units, utf16, sizeof units);
    /* The byte order selects a shift, because a branch on it slows the caller's loop. */
    const unsigned low_byte_shift = 8U * big_endian;
    if (units & ~(UINT64_C(0x007F007F007F007F) << low_byte_shift)) {
        return false;
    }
    /* Pack the four low bytes side by side. */
    units >>= low_byte_shift;
    units |= units >> 8;
    const uint32_t bytes = (uint32_t)((units & 0xFFFF) | (units >> 16 & 0xFFFF0000));
    memcpy(utf8, &bytes, sizeof bytes);
    return true;
}

/* Appends the text to the window as UTF-8, and returns the number of bytes taken. It stops before a
 * character that is not all there. An unpaired surrogate becomes U+FFFD. */
static size_t append_utf16(Source *source, const uint8_t *utf16, size_t size, uint8_t *utf8) {
    const bool big_endian = source->big_endian;
    enum { HIGH_SURROGATE = 0xD800, LOW_SURROGATE = 0xDC00, SURROGATES = 0x400 };
    size_t at = 0;
    size_t written = 0;
    for (;;) {
        while (at + 8 <= size && convert_ascii(utf16 + at, big_endian, utf8 + written)) {
            at += 8;
            written += 4;
        }
        if (size - at < 2) {
            break;
        }
        uint32_t code_point = unit_at(utf16 + at, big_endian);
        if (code_point - HIGH_SURROGATE < SURROGATES) {
            if (size - at < 4) {
                break;
            }
            const uint32_t low = unit_at(utf16 + at + 2, big_endian) - LOW_SURROGATE;
            if (low < SURROGATES) {
                code_point = 0x10000 + (code_point - HIGH_SURROGATE) * SURROGATES + low;
                at += 2;
            }
        }
        at += 2;
        const bool unpaired = code_point - HIGH_SURROGATE < 2 * SURROGATES;
        written += utf8_encode(unpaired ? 0xFFFD : code_point, utf8 + written);
    }
    source->window_size += written;
    return at;
}

/* Two bytes of UTF-16 become at most three of UTF-8. So if the UTF-16 is read into the last two
 * thirds of the room, it can be converted in place: the output never overtakes the input. */
static bool read_utf16(Source *source, size_t wanted, bool may_wait) {
    size_t size = source->partial_size;
    const size_t third = (size + wanted + 1) / 2;
    uint8_t *const room = room_after_window(source, 3 * third);
    if (!room) {
        return false;
    }
    uint8_t *const utf16 = memcpy(room + third, source->partial, size);
    const bool has_read = read_into(source, utf16 + size, wanted, may_wait, &size);
    const size_t taken = append_utf16(source, utf16, size, room);
    source->partial_size = size - taken;
    memcpy(source->partial, utf16 + taken, source->partial_size);
    return has_read;
}

/* ---- Reading in order ---- */

bool source_fill(Source *source, size_t wanted, bool may_wait) {
    if (source->ended) {
        return true;
    }
    if (source->utf16) {
        return read_utf16(source, wanted, may_wait);
    }
    if (window_lies_in_data(source)) {
        const size_t count = (size_t)MIN(wanted, source->size - source->bytes_read);
        source->ended = count < wanted;
        source->bytes_read += count;
        source->window_size += count;
        return true;
    }
    uint8_t *const room = room_after_window(source, wanted);
    return room && read_into(source, room, wanted, may_wait, &source->window_size);
}

bool source_fill_to(Source *source, size_t size, bool may_wait) {
    /* `size` may come from a damaged header, so memory grows in steps, as the bytes arrive. */
    enum { LARGEST_STEP = 1 << 20 };
    while (source->window_size < size && !source->ended) {
        if (!source_fill(source, MIN(size - source->window_size, LARGEST_STEP), may_wait)) {
            return false;
        }
    }
    return true;
}

/* ---- Reading by offset ---- */

Source source_of_descriptor(Descriptor *descriptor) {
    Source source = {.read = descriptor_read, .context = descriptor};
    /* The files of /proc have bytes but a size of 0, so such a file is read as a stream. */
    const off_t size = S_ISREG(descriptor->status.st_mode) ? descriptor->status.st_size : 0;
    const off_t start = size > 0 ? lseek(descriptor->fd, 0, SEEK_CUR) : -1;
    if (start >= 0 && start < size) {
        descriptor->by_offset = true;
        descriptor->position = (uint64_t)start;
        source.file = descriptor;
        source.file_start = (uint64_t)start;
        source.size = (uint64_t)(size - start);
    }
    return source;
}

void source_seek(Source *source, uint64_t offset) {
    source->bytes_read = offset;
    source->window_size = 0;
    source->ended = false;
    source->failure = TETRO_OK;
    if (source->file) {
        source->file->position = source->file_start + offset;
        source->file->fault.status = TETRO_OK;
    } else {
        source->window = source->data + offset;
    }
}

const uint8_t *source_read_at(const Source *source, uint64_t offset, size_t have, size_t size,
                              Buffer *storage) {
    if (!source->file) {
        return source->data + offset;
    }
    const bool whole = buffer_reserve(storage, size) &&
                       descriptor_read_at(source->file, source->file_start + offset + have,
                                          (uint8_t *)storage->data + have, size - have);
    return whole ? storage->data : NULL;
}
