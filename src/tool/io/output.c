#include "tool/io/output.h"

#include "tool/io/progress.h"
#include "tool/io/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char standard_output_buffer[OUTPUT_BLOCK + OUTPUT_ROOM];

/* ---- Opening ---- */

void output_open_sink(Output *output, OutputSink *sink, void *context) {
    output->sink = sink;
    output->context = context;
    output->path = NULL;
    output->fd = -1;
    atomic_init(&output->error, 0);
    output->marks_records = false;
    output->mid_record = false;
    output->drained = 0;
    output->bytes = output->small_buffer;
    output->block = OUTPUT_SMALL_BLOCK;
    output->size = 0;
    atomic_init(&output->finished, 0);
    output->written = 0;
}

bool output_enlarge(Output *output) {
    char *const bytes = malloc(OUTPUT_BLOCK + OUTPUT_ROOM);
    if (!bytes) {
        output->error = ENOMEM;
        return false;
    }
    output->bytes = bytes;
    output->block = OUTPUT_BLOCK;
    return true;
}

bool output_open(Output *output, const char *path) {
    output_open_sink(output, NULL, NULL);
    output->path = path;
    if (!path) {
        output->bytes = standard_output_buffer;
        output->block = OUTPUT_BLOCK;
        output->fd = STDOUT_FILENO;
    } else if (output_enlarge(output)) {
        output->error = atomic_file_open(&output->file, path, false);
        output->fd = output->error ? -1 : output->file.fd;
    }
    return !output->error;
}

bool output_open_in_place(Output *output, const char *path) {
    output_open_sink(output, NULL, NULL);
    output->path = path;
    if (output_enlarge(output)) {
        output->fd = output->file.fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
        output->file.direct = true;
        output->file.has_name = false;
        output->error = output->fd < 0 ? errno : 0;
    }
    return !output->error;
}

bool output_is_seen_at_once(const Output *output) {
    return output->fd >= 0 && (!output->path || output->file.direct);
}

/* ---- Writing ---- */

/* It keeps output_write_finished and the owner of an output from writing at the same time. */
static pthread_mutex_t writing = PTHREAD_MUTEX_INITIALIZER;

static void write_up_to(Output *output, size_t end) {
    const char *const bytes = output->bytes + output->written;
    const size_t size = end - output->written;
    output->written = end;
    if (!output->error) {
        const int error = output->sink ? output->sink(output->context, bytes, size)
                                       : write_all(output->fd, bytes, size);
        if (error) {
            output->error = error;
        }
    }
}

/* Writes the first `size` bytes, and takes them out of the buffer. Signals are held from the start
 * of a write until one ends with a whole record. */
static void drain(Output *output, size_t size, bool ends_record) {
    const bool seen = output_is_seen_at_once(output);
    if (seen) {
        pthread_mutex_lock(&writing);
        if (!output->mid_record) {
            signals_hold(output->fd);
        }
        progress_make_way();
    }
    output->mid_record = !ends_record;
    write_up_to(output, size);
    output->finished = output->written = 0;
    output->size -= size;
    output->drained += size;
    memmove(output->bytes, output->bytes + size, output->size);
    if (seen) {
        if (ends_record) {
            signals_release();
        }
        pthread_mutex_unlock(&writing);
    }
}

void output_write_finished(Output *output) {
    pthread_mutex_lock(&writing);
    if (output->finished > output->written) {
        signals_hold(output->fd);
        progress_make_way();
        write_up_to(output, output->finished);
        signals_release();
    }
    pthread_mutex_unlock(&writing);
}

void output_write_last(void *output) {
    write_up_to(output, ((const Output *)output)->finished);
}

bool output_flush(Output *output) {
    if (output->size > 0 || output->mid_record) {
        drain(output, output->size, true);
    }
    return !output->error;
}

void output_spill(Output *output) {
    if (signal_is_waiting() && !output->marks_records) {
        const char *const line_end = memchr(output->bytes, '\n', output->size);
        if (line_end) {
            drain(output, (size_t)(line_end + 1 - output->bytes), true);
        }
    }
    drain(output, MIN(output->size, output->block), false);
}

/* ---- Closing ---- */

Failure output_finish(Output *output, bool keep) {
    output_flush(output);
    if (output->path && output->fd >= 0) {
        const int error = atomic_file_close(&output->file, keep && !output->error);
        output->error = output->error ? output->error : error;
    }
    if (output->bytes != output->small_buffer && output->bytes != standard_output_buffer) {
        free(output->bytes);
    }
    if (!output->error) {
        return (Failure){0};
    }
    return failure_from_errno(output->path ? output->path : "standard output", "write",
                              output->error);
}

ExitCode output_close(Output *output, bool keep) {
    const Failure failure = output_finish(output, keep);
    return output->error && output->error != EPIPE ? complain(&failure) : exit_code_of(&failure);
}

/* ---- Text ---- */

void output_bytes(Output *output, const void *bytes, size_t size) {
    for (size_t at = 0; at < size;) {
        const size_t part = MIN(size - at, OUTPUT_ROOM);
        memcpy(output_room(output), (const char *)bytes + at, part);
        output->size += part;
        at += part;
    }
}

void output_text(Output *output, const char *text) {
    output_bytes(output, text, strlen(text));
}

void output_printf(Output *output, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int size = vsnprintf(output_room(output), OUTPUT_ROOM, format, arguments);
    va_end(arguments);
    output->size += (size_t)MAX(MIN(size, OUTPUT_ROOM - 1), 0);
}

/* The length of the start of the text that JSON takes as it is. */
static size_t json_plain_length(const char *text) {
    const char *at = text;
    while (*at >= ' ' && *at <= '~' && *at != '"' && *at != '\\') {
        at++;
    }
    return (size_t)(at - text);
}

void output_json_string(Output *output, const char *text) {
    const uint8_t *at = (const uint8_t *)text;
    const uint8_t *const end = at + strlen(text);
    output_text(output, "\"");
    while (at < end) {
        const size_t plain = json_plain_length((const char *)at);
        output_bytes(output, at, plain);
        at += plain;
        if (at == end) {
            break;
        }
        uint32_t code_point = 0;
        const size_t length = utf8_decode(at, (size_t)(end - at), &code_point);
        if (length == 0 || is_unprintable(code_point)) {
            output_printf(output, "\\u%04x", length == 0 ? 0xFFFD : code_point);
        } else {
            output_text(output, length == 1 ? "\\" : "");
            output_bytes(output, at, length);
        }
        at += MAX(length, 1);
    }
    output_text(output, "\"");
}

/* Some spreadsheets split at semicolons or tabs, so those are quoted too. */
void output_csv_field(Output *output, const char *prefix, const char *text) {
    const char *const quote_mark = strpbrk(text, "\",\r\n;\t") ? "\"" : "";
    const uint8_t *at = (const uint8_t *)text;
    const uint8_t *const end = at + strlen(text);
    output_text(output, quote_mark);
    output_text(output, prefix);
    while (at < end) {
        uint32_t code_point = 0;
        const size_t length = utf8_decode(at, (size_t)(end - at), &code_point);
        if (length == 0) {
            output_text(output, "\xEF\xBF\xBD");
        } else if (code_point == '"') {
            output_text(output, "\"\"");
        } else {
            output_bytes(output, at, length);
        }
        at += MAX(length, 1);
    }
    output_text(output, quote_mark);
}
