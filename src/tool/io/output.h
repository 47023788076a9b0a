/* Buffered results. The first failure sticks, and is reported on closing.
 *
 * A signal ends the tool only where what has been written ends with a whole record. A record is a
 * line, unless `marks_records` is set. */
#ifndef TOOL_IO_OUTPUT_H
#define TOOL_IO_OUTPUT_H

#include "lib/core/text.h"
#include "tool/io/atomic_file.h"
#include "tool/io/messages.h"
#include "tool/io/system.h"

#include <stdatomic.h>

/* A file is written in whole, aligned blocks, which lets the system cache it in large pieces that
 * are faster to map. A sink's blocks are small, so that an Output fits on a small stack. */
enum { OUTPUT_BLOCK = 64 << 10, OUTPUT_SMALL_BLOCK = 8 << 10, OUTPUT_ROOM = 16 << 10 };

/* Takes bytes in place of a file. Returns 0 or an errno value. */
typedef int OutputSink(void *context, const char *bytes, size_t size);

typedef struct {
    OutputSink *sink; /* may be null */
    void *context;
    const char *path; /* null for standard output */
    int fd;
    _Atomic int error;
    bool marks_records; /* records may span lines, so output_end_record follows each */
    bool mid_record;    /* the latest bytes to leave the buffer may end inside a record */
    uint64_t drained;   /* how many bytes have left the buffer */

    char *bytes; /* with room for a block and OUTPUT_ROOM more */
    size_t block;
    size_t size;
    _Atomic size_t finished; /* how many of those bytes are whole records */
    size_t written;          /* how many of the finished ones have been written ahead of a flush */
    union {
        AtomicFile file; /* only if `path` was opened, and `bytes` is then on the heap */
        char small_buffer[OUTPUT_SMALL_BLOCK + OUTPUT_ROOM];
    };
} Output;

/* A null path is standard output, which only one Output at a time may use. Returns false if opening
 * failed. Close it either way. */
bool output_open(Output *output, const char *path);

/* The same, but an old file is emptied at once and not replaced at the end. */
bool output_open_in_place(Output *output, const char *path);

/* Such an output needs no closing. */
void output_open_sink(Output *output, OutputSink *sink, void *context);

/* Gives a new sink the large buffer that a file has, so it must then be closed. Returns false if
 * memory ran out. */
bool output_enlarge(Output *output);

/* False for a sink, and for a file that is replaced at the end and so is never seen in part. */
bool output_is_seen_at_once(const Output *output);

/* Writes all that is buffered, which must end with a whole record. Returns false if any write has
 * failed. */
bool output_flush(Output *output);

/* Writes a block of a full buffer, wherever in a record that ends. */
void output_spill(Output *output);

/* Flushes a little before the buffer is full, so that only a very long record is ever split. */
ALWAYS_INLINE void output_end_record(Output *output) {
    enum { LONG_RECORD = 4 << 10 };
    if (UNLIKELY(output->size + LONG_RECORD >= output->block || output->mid_record)) {
        output_flush(output);
    } else {
        atomic_store_explicit(&output->finished, output->size, memory_order_release);
    }
}

/* Writes the whole records that are not written yet, and leaves the buffer as it is. So any thread
 * may call it, while the owner adds more. */
void output_write_finished(Output *output);

/* The same for a signal that is ending the tool. It takes no lock, since no other write can be
 * under way or start by then. */
void output_write_last(void *output);

/* A file is replaced only with `keep`. Returns what went wrong since opening, if anything did. */
Failure output_finish(Output *output, bool keep);

/* The same, but says what went wrong. A reader that has gone away gets no message. */
ExitCode output_close(Output *output, bool keep);

/* Returns room for OUTPUT_ROOM bytes. output_advance takes what was used. */
ALWAYS_INLINE char *output_room(Output *output) {
    if (UNLIKELY(output->size >= output->block)) {
        output_spill(output);
    }
    return output->bytes + output->size;
}

ALWAYS_INLINE void output_advance(Output *output, const char *end) {
    output->size = (size_t)(end - output->bytes);
}

/* A number and a newline. */
ALWAYS_INLINE void output_sum(Output *output, int64_t sum) {
    char *const end = format_integer(output_room(output), sum);
    *end = '\n';
    output_advance(output, end + 1);
}

void output_bytes(Output *output, const void *bytes, size_t size);
void output_text(Output *output, const char *text);

/* For up to OUTPUT_ROOM bytes. */
PRINTF_LIKE(2) void output_printf(Output *output, const char *format, ...);

/* JSON and CSV are Unicode, so in both a byte that is not UTF-8 becomes U+FFFD. */

/* In double quotes. */
void output_json_string(Output *output, const char *text);

/* `prefix`, which must need no quotes, and `text` as one field, quoted if need be. */
void output_csv_field(Output *output, const char *prefix, const char *text);

#endif
