/* A buffered reader over any input: the caller's memory, a read callback or a descriptor. Its
 * window is the bytes that have been read and not yet taken. source_fill adds bytes at the window's
 * end, and source_take removes them from its start. */
#ifndef LIB_INPUT_SOURCE_H
#define LIB_INPUT_SOURCE_H

#include "lib/core/descriptor.h"

/* How much one thread reads at a time. More would save few calls, and not fit in the cache. */
enum { READ_BYTES = 64 << 10 };

typedef struct {
    /* These never change, so any thread may look at them. */
    const uint8_t *data; /* the input, if it is in the caller's memory */
    tetro_read_fn *read; /* null if it is */
    void *context;
    Descriptor *file;    /* null unless the input is a regular file */
    uint64_t file_start; /* the offset in that file at which the input starts */
    uint64_t size;       /* 0 for a stream */

    const uint8_t *window;
    size_t window_size;
    Buffer *storage;     /* holds the window, unless that can point into `data` */
    uint64_t bytes_read; /* the bytes of input read so far, before any transcoding */
    bool ended;
    tetro_status failure; /* TETRO_OK until a read or an allocation fails */

    bool utf16; /* may be set while the window is empty; the window then gets UTF-8 */
    bool big_endian;
    uint8_t partial[3]; /* the start of a UTF-16 character whose rest has not arrived */
    size_t partial_size;
} Source;

ALWAYS_INLINE bool is_valid_input(const tetro_input *input) {
    return input && (input->read || input->data || input->size == 0);
}

ALWAYS_INLINE Source source_of(const tetro_input *input) {
    if (input->read) {
        return (Source){.read = input->read, .context = input->context};
    }
    const uint8_t *const data = input->data ? input->data : "";
    return (Source){.data = data, .size = input->size, .window = data};
}

Source source_of_descriptor(Descriptor *descriptor);

/* Moves the window to the start of `storage`. Bytes taken earlier stay valid until the buffer that
 * they lie in is used again. Returns false, with `failure` set, if memory ran out. */
bool source_move_to(Source *source, Buffer *storage);

/* Extends the window by about `wanted` bytes, or by fewer if no more have arrived, or sets `ended`.
 * Returns false if it sets `failure`, or if nothing has arrived and it may not wait. */
bool source_fill(Source *source, size_t wanted, bool may_wait);

/* The same, but extends the window to exactly `size` bytes, unless the input ends first. */
bool source_fill_to(Source *source, size_t size, bool may_wait);

/* Converts four UTF-16 units at once if they are all ASCII, as nearly all of a batch is. */
bool convert_ascii(const uint8_t *utf16, bool big_endian, uint8_t *utf8);

ALWAYS_INLINE const uint8_t *source_take(Source *source, size_t size) {
    const uint8_t *const taken = source->window;
    source->window += size;
    source->window_size -= size;
    return taken;
}

/* The offset in the input of the window's start. For UTF-16 it is that of the window's end. */
ALWAYS_INLINE uint64_t source_offset(const Source *source) {
    return source->bytes_read - (source->utf16 ? 0 : source->window_size);
}

/* How many bytes, from the window's start on, can be read by offset: none of a stream or UTF-16. */
ALWAYS_INLINE uint64_t source_seekable_size(const Source *source) {
    return source->utf16 ? 0 : source->size - MIN(source_offset(source), source->size);
}

/* Empties the window and moves it to this offset, forgetting any end or failure that it met. */
void source_seek(Source *source, uint64_t offset);

/* Returns the `size` bytes at this offset, or null if they cannot all be read. Any thread may call
 * it. A file's bytes are read into `storage`, where the first `have` of them are already. */
const uint8_t *source_read_at(const Source *source, uint64_t offset, size_t have, size_t size,
                              Buffer *storage);

#endif
