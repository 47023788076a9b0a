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

/* Whole, aligned blocks let the system cache a file in large pieces, which are faster to map. */
enum { OUTPUT_BLOCK = 64 << 10, OUTPUT_ROOM = 16 << 10 };

/* Takes bytes in place of a file. Returns 0 or an errno value. */
typedef int OutputSink(void *context, const char *bytes, size_t size);

typedef struct {
    OutputSink *sink; /* may be null */
    void *context;
    const char *path; /* null for standard output */
    int fd;
    int error;
    AtomicFile file;
    bool marks_records; /* records may span lines, so output_end_record follows each */
    bool mid_record;    /* the latest bytes to leave the buffer may end inside a record */
    uint64_t drained;   /* how many bytes have left the buffer */
    size_t size;
    char bytes[OUTPUT_BLOCK + OUTPUT_ROOM];
} Output;

/* Returns false if that failed. Close it either way. */
bool output_open(Output *output, const char *path);

/* The same, but an old file is emptied at once and not replaced at the end. */
bool output_open_in_place(Output *output, const char *path);

/* Such an output needs no closing. */
void output_open_sink(Output *output, OutputSink *sink, void *context);

/* Writes all that is buffered, which must end with a whole record. Returns false if any write has
 * failed. */
bool output_flush(Output *output);

/* Writes a block of a full buffer, wherever in a record that ends. */
void output_spill(Output *output);

/* Flushes a little before the buffer is full, so that only a very long record is ever split. */
ALWAYS_INLINE void output_end_record(Output *output) {
    enum { NEARLY_FULL = OUTPUT_BLOCK - (4 << 10) };
    if (UNLIKELY(output->size >= NEARLY_FULL || output->mid_record)) {
        output_flush(output);
    }
}

/* A file is replaced only with `keep`. Returns what went wrong since opening, if anything did. */
Failure output_finish(Output *output, bool keep);

/* The same, but says what went wrong. A reader that has gone away gets no message. */
ExitCode output_close(Output *output, bool keep);

/* Returns room for OUTPUT_ROOM bytes. output_advance takes what was used. */
ALWAYS_INLINE char *output_room(Output *output) {
    if (UNLIKELY(output->size >= OUTPUT_BLOCK)) {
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
