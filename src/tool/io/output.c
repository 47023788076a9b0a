#include "tool/io/output.h"

#include "tool/io/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

void output_open_sink(Output *output, Sink *sink, void *context) {
    output->sink = sink;
    output->context = context;
    output->path = NULL;
    output->error = 0;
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

int write_all(int fd, const char *bytes, size_t size) {
    for (size_t at = 0; at < size;) {
        const ssize_t written = write(fd, bytes + at, size - at);
        if (written >= 0) {
            at += (size_t)written;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return errno;
        }
    }
    return 0;
}

bool output_drain(Output *output, size_t size) {
    if (size > 0 && !output->error && output->sink) {
        output->error = output->sink(output->context, output->bytes, size);
    } else if (size > 0 && !output->error) {
        progress_make_way();
        output->error = write_all(output->fd, output->bytes, size);
    }
    output->size -= size;
    output->drained += size;
    memmove(output->bytes, output->bytes + size, output->size);
    return !output->error;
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

size_t json_plain_length(const char *text) {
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
