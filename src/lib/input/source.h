/* A window on the input, whether that is the caller's buffer, a read callback or a descriptor. */
#ifndef LIB_INPUT_SOURCE_H
#define LIB_INPUT_SOURCE_H

#include "lib/core/descriptor.h"

typedef enum {
    PULL_DONE,  /* the window grew, or the input ended */
    PULL_AGAIN, /* nothing yet: try again with `may_wait` */
    PULL_FAILED /* see `failure` */
} Pull;

typedef struct {
    /* These never change, so any thread may look at them. */
    const uint8_t *data; /* null unless it is the caller's buffer */
    tetro_read_fn *read; /* null if it is */
    void *context;
    Descriptor *file;    /* null unless it is a regular file */
    uint64_t file_start; /* where in that the input starts */
    uint64_t size;       /* 0 for a stream */

    const uint8_t *window; /* the bytes pulled and not yet taken */
    size_t window_size;
    bool ended;
    tetro_status failure;

    Buffer *home;    /* where the window lies, unless it lies in `data` */
    uint64_t pulled; /* in bytes of the input, before any transcoding */

    Buffer *utf16; /* null unless transcoding; holds `utf16_size` bytes that wait for the rest */
    size_t utf16_size;
    bool big_endian;
} Source;

ALWAYS_INLINE bool is_valid_input(const tetro_input *input) {
    return input && (input->read || input->data || input->size == 0);
}

ALWAYS_INLINE Source source_of(const tetro_input *input) {
    if (input->read) {
        return (Source){.read = input->read, .context = input->context};
    }
    return (Source){.data = input->data ? input->data : "", .size = input->size};
}

Source source_of_descriptor(Descriptor *descriptor);

/* Moves the window to the start of `home`. Bytes taken earlier stay valid until their own home
 * is used again. Returns false if memory ran out. */
bool source_move_to(Source *source, Buffer *home);

/* Extends the window by about `wanted` bytes, or by fewer if no more have arrived. */
Pull source_pull(Source *source, size_t wanted, bool may_wait);

/* Extends the window to `size` bytes and no further, unless the input ends first. */
Pull source_pull_to(Source *source, size_t size, bool may_wait);

/* From here on the window holds UTF-8. It must be empty. */
void source_transcode_utf16(Source *source, Buffer *staging, bool big_endian);

/* Converts four UTF-16 units at once if they are all ASCII, as nearly all of a batch is. */
bool convert_ascii(const uint8_t *utf16, bool big_endian, uint8_t *utf8);

ALWAYS_INLINE const uint8_t *source_take(Source *source, size_t size) {
    const uint8_t *const taken = source->window;
    source->window += size;
    source->window_size -= size;
    return taken;
}

/* No byte of the input before this offset is still in the window. */
ALWAYS_INLINE uint64_t source_offset(const Source *source) {
    return source->pulled - (source->utf16 ? 0 : source->window_size);
}

/* The bytes from the window's start on that can be had by offset: none, of a stream or UTF-16. */
ALWAYS_INLINE uint64_t source_fetchable(const Source *source) {
    return source->utf16 ? 0 : source->size - MIN(source_offset(source), source->size);
}

/* Empties the window and moves it to a fetchable offset, as if nothing further had been tried. */
void source_seek(Source *source, uint64_t offset);

/* The `size` bytes at this offset, for any thread. A file's are read into `home`, which has the
 * first `fetched` of them already. Returns null if they cannot all be had. */
const uint8_t *source_fetch(const Source *source, uint64_t offset, size_t fetched, size_t size,
                            Buffer *home);

#endif
