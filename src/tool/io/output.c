#include "tool/io/output.h"

#include "tool/io/progress.h"
#include "tool/io/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

void output_open_sink(Output *output, OutputSink *sink, void *context) {
    output->sink = sink;
    output->context = context;
    output->path = NULL;
    output->error = 0;
    output->marks_records = false;
    output->mid_record = false;
    output->size = 0;
    output->drained = 0;
}

bool output_open(Output *output, const char *path) {
    output_open_sink(output, NULL, NULL);
    output->path = path;
    output->error = path ? atomic_file_open(&output->file, path, false) : 0;
    output->fd = output->error ? -1 : path ? output->file.fd : STDOUT_FILENO;
    return !output->error;
}

bool output_open_in_place(Output *output, const char *path) {
    output_open_sink(output, NULL, NULL);
    output->path = path;
    output->fd = output->file.fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    output->file.direct = true;
    output->file.has_name = false;
    output->error = output->fd < 0 ? errno : 0;
    return !output->error;
}

/* A file that is replaced at the end is never seen in part. */
static bool is_seen_at_once(const Output *output) {
    return !output->sink && output->fd >= 0 && (!output->path || output->file.direct);
}

/* Signals are held from the start of a write until one ends with a whole record. */
static void drain(Output *output, size_t size, bool ends_record) {
    if (is_seen_at_once(output) && !output->mid_record) {
        signals_hold(output->fd);
    }
    output->mid_record = !ends_record;
    if (!output->error && output->sink) {
        output->error = output->sink(output->context, output->bytes, size);
    } else if (!output->error) {
        progress_make_way();
        output->error = write_all(output->fd, output->bytes, size);
    }
    if (is_seen_at_once(output) && ends_record) {
        signals_release();
    }
    output->size -= size;
    output->drained += size;
    memmove(output->bytes, output->bytes + size, output->size);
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
    drain(output, MIN(output->size, OUTPUT_BLOCK), false);
}

Failure output_finish(Output *output, bool keep) {
    output_flush(output);
    if (output->path && output->fd >= 0) {
        const int error = atomic_file_close(&output->file, keep && !output->error);
        output->error = output->error ? output->error : error;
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
