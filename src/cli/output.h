/* Buffered results. The first failure sticks, and is reported on closing. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "cli/atomic_file.h"
#include "cli/messages.h"
#include "core/text.h"

enum { OUTPUT_CAPACITY = 64 << 10 };

typedef struct {
    const char *path; /* null for standard output */
    int fd;
    int error;
    AtomicFile file;
    size_t size;
    char bytes[OUTPUT_CAPACITY];
} Output;

/* Returns false if that failed. Close it either way. */
bool output_open(Output *output, const char *path);

/* The same, but an old file is emptied at once and not replaced at the end. */
bool output_open_in_place(Output *output, const char *path);

bool output_flush(Output *output);

/* A file is replaced only with `keep`. Returns what went wrong since opening, if anything did. */
Failure output_finish(Output *output, bool keep);

/* The same, but says what went wrong. A reader that has gone away gets no message. */
ExitCode output_close(Output *output, bool keep);

/* Returns room for `size` bytes, at most OUTPUT_CAPACITY. output_advance takes what was used. */
ALWAYS_INLINE char *output_room(Output *output, size_t size) {
    if (UNLIKELY(OUTPUT_CAPACITY - output->size < size)) {
        output_flush(output);
    }
    return output->bytes + output->size;
}

ALWAYS_INLINE void output_advance(Output *output, const char *end) {
    output->size = (size_t)(end - output->bytes);
}

/* A number and a newline. */
ALWAYS_INLINE void output_sum(Output *output, int64_t sum) {
    char *const end = format_integer(output_room(output, INTEGER_TEXT_MAX + 1), sum);
    *end = '\n';
    output_advance(output, end + 1);
}

void output_bytes(Output *output, const void *bytes, size_t size);
void output_text(Output *output, const char *text);

/* For up to 1 KiB. */
PRINTF_LIKE(2) void output_printf(Output *output, const char *format, ...);

/* In double quotes. JSON is Unicode, so a byte that is not UTF-8 becomes U+FFFD. */
void output_json_string(Output *output, const char *text);

#endif
