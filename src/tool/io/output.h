/* Buffered output of results. After a write has failed, later ones are dropped, and the failure is
 * reported on closing.
 *
 * Output is made of records, and a signal never ends the tool with half a record written. A record
 * is one line, unless `marks_records` is set. */
#ifndef TOOL_IO_OUTPUT_H
#define TOOL_IO_OUTPUT_H

#include "lib/core/text.h"
#include "tool/io/atomic_file.h"
#include "tool/io/messages.h"
#include "tool/io/system.h"

#include <stdatomic.h>

/* A file is written in whole, aligned blocks, which lets the system cache it in large pieces that
 * are faster to map. OUTPUT_ROOM is the most that may be added without a check for space. */
enum { OUTPUT_BLOCK = 64 << 10, OUTPUT_ROOM = 16 << 10 };

/* Takes the bytes in place of a file. Returns 0 or an errno value. */
typedef int OutputSink(void *context, const char *bytes, size_t size);

/* This is too large for a small stack, so make it static or allocate it. */
typedef struct {
    OutputSink *sink; /* may be null */
    void *context;
    const char *path; /* null for standard output */
    int fd;
    _Atomic int error;
    bool direct;        /* a reader sees each write: this is neither a sink nor a temporary file */
    bool terminal;      /* is set by output_make_timely */
    bool marks_records; /* records may span lines, so the caller ends each with output_end_record */
    bool mid_record;    /* the last bytes to leave the buffer may have ended inside a record */
    uint64_t drained;   /* how many bytes have left the buffer */

    size_t size;             /* how many bytes are in the buffer */
    _Atomic size_t finished; /* how many of those are whole records */
    size_t written;          /* how many of the finished bytes have been written already */
    char bytes[OUTPUT_BLOCK + OUTPUT_ROOM];
    AtomicFile file; /* used only with `path` */
} Output;

/* A null path is standard output. Returns false if opening failed. Close the output either way. */
bool output_open(Output *output, const char *path);

/* The same, but an old file is emptied at once and not replaced at the end. */
bool output_open_in_place(Output *output, const char *path);

/* Such an output needs no closing. With a null sink, it writes to the `fd` that you set. */
void output_open_sink(Output *output, OutputSink *sink, void *context);

/* Writes all that is buffered, which must end with a whole record. Returns false if any write has
 * failed. */
bool output_flush(Output *output);

/* Writes one block of a full buffer, even if that ends inside a record. */
void output_spill(Output *output);

/* Flushes a little before the buffer is full, so that only a very long record is ever split. */
ALWAYS_INLINE void output_end_record(Output *output) {
    enum { LONG_RECORD = 4 << 10 };
    if (UNLIKELY(output->size + LONG_RECORD >= OUTPUT_BLOCK || output->mid_record)) {
        output_flush(output);
    } else {
        atomic_store_explicit(&output->finished, output->size, memory_order_release);
    }
}

/* From now on, finished records are written in time by output_offer, and before a signal ends the
 * tool. Only one output of the process can have this. It must be static, since a thread may look at
 * it until the process exits. */
void output_make_timely(Output *output);

/* Call this on that output before work that could take long. The records that are finished by then
 * are written at once, or within a fraction of a second. */
void output_offer(Output *output);

/* Closes the output, and returns what went wrong since it was opened, if anything did. An old file
 * is replaced only with `keep`. */
Failure output_finish(Output *output, bool keep);

/* The same, but prints what went wrong. There is no message if the reader has closed its pipe. */
ExitCode output_close(Output *output, bool keep);

/* Returns room for OUTPUT_ROOM bytes. Then give output_advance the end of what was put there. */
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

/* Writes the text in double quotes. Here and in CSV, a byte that is not UTF-8 becomes U+FFFD. */
void output_json_string(Output *output, const char *text);

/* Writes a comma, and then "key":"text". */
void output_json_member(Output *output, const char *key, const char *text);

/* Writes `prefix` and `text` as one field, quoted if `text` needs that. */
void output_csv_field(Output *output, const char *prefix, const char *text);

#endif
