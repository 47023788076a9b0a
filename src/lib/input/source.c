#include "lib/input/source.h"

#include "lib/input/lines/utf16.h"

#include <string.h>

static bool window_lies_in_data(const Source *source) {
    return !source->read && !source->utf16;
}

static Pull fail(Source *source, tetro_status status) {
    source->failure = status;
    return PULL_FAILED;
}

bool source_move_to(Source *source, Buffer *home) {
    source->home = home;
    if (window_lies_in_data(source)) {
        source->window = source->data + source_offset(source);
        return true;
    }
    /* A window that is already in `home` fits, so this never moves it. */
    if (!buffer_reserve(home, source->window_size)) {
        return false;
    }
    if (source->window_size > 0 && source->window != home->data) {
        memmove(home->data, source->window, source->window_size);
    }
    source->window = home->data;
    return true;
}

/* Returns where `size` more bytes of the window can go, or null. */
static uint8_t *room_after_window(Source *source, size_t size) {
    Buffer *const home = source->home;
    if (!source_move_to(source, home) || !buffer_reserve(home, source->window_size + size)) {
        return NULL;
    }
    source->window = home->data;
    return (uint8_t *)home->data + source->window_size;
}

/* Adds the number of bytes that it stored to `*size`. */
static Pull read_into(Source *source, uint8_t *room, size_t wanted, bool may_wait, size_t *size) {
    size_t count = 0;
    if (source->read) {
        const ptrdiff_t result = source->read(source->context, room, wanted, may_wait);
        if (result == TETRO_READ_AGAIN) {
            return PULL_AGAIN;
        }
        if (result < 0 || (size_t)result > wanted) {
            return fail(source, TETRO_READ_FAILED);
        }
        count = (size_t)result;
    } else {
        count = (size_t)MIN(wanted, source->size - source->pulled);
        memcpy(room, source->data + source->pulled, count);
    }
    source->ended = count == 0;
    source->pulled += count;
    *size += count;
    return PULL_DONE;
}

static Pull pull_utf16(Source *source, size_t wanted, bool may_wait) {
    const size_t most = source->utf16_size + wanted;
    uint8_t *const room = room_after_window(source, utf8_size_bound(most));
    if (!room || !buffer_reserve(source->utf16, most)) {
        return fail(source, TETRO_NO_MEMORY);
    }
    uint8_t *const staged = source->utf16->data;
    const Pull pull =
        read_into(source, staged + source->utf16_size, wanted, may_wait, &source->utf16_size);
    const Transcoded done = utf16_to_utf8(staged, source->utf16_size, source->big_endian, room);
    source->window_size += done.written;
    source->utf16_size -= done.taken;
    memmove(staged, staged + done.taken, source->utf16_size);
    return pull;
}

Pull source_pull(Source *source, size_t wanted, bool may_wait) {
    if (source->ended) {
        return PULL_DONE;
    }
    if (source->utf16) {
        return pull_utf16(source, wanted, may_wait);
    }
    if (window_lies_in_data(source)) {
        const size_t count = (size_t)MIN(wanted, source->size - source->pulled);
        source->ended = count < wanted;
        source->pulled += count;
        source->window_size += count;
        return PULL_DONE;
    }
    uint8_t *const room = room_after_window(source, wanted);
    return room ? read_into(source, room, wanted, may_wait, &source->window_size)
                : fail(source, TETRO_NO_MEMORY);
}

Pull source_pull_to(Source *source, size_t size, bool may_wait) {
    /* `size` may be a header's claim, so memory grows only as bytes do arrive. */
    enum { LARGEST_STEP = 1 << 20 };
    Pull pull = PULL_DONE;
    while (pull == PULL_DONE && source->window_size < size && !source->ended) {
        pull = source_pull(source, MIN(size - source->window_size, LARGEST_STEP), may_wait);
    }
    return pull;
}

void source_transcode_utf16(Source *source, Buffer *staging, bool big_endian) {
    source->utf16 = staging;
    source->big_endian = big_endian;
}
