/* Moves an Output's buffer to its file or sink, and escapes text for JSON and CSV. */
#include "tool/io/output.h"

#include "lib/core/thread.h"
#include "tool/io/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* ---- Opening ---- */

void output_open_sink(Output *output, OutputSink *sink, void *context) {
    memset(output, 0, offsetof(Output, bytes)); /* The buffer's pages are left untouched. */
    output->sink = sink;
    output->context = context;
    output->fd = -1;
}

bool output_open(Output *output, const char *path) {
    output_open_sink(output, NULL, NULL);
    output->path = path;
    output->error = path ? atomic_file_open(&output->file, path, false) : 0;
    if (!output->error) {
        output->fd = path ? output->file.fd : STDOUT_FILENO;
        output->direct = !path || !output->file.staged;
    }
    return !output->error;
}

bool output_open_in_place(Output *output, const char *path) {
    output_open_sink(output, NULL, NULL);
    output->path = path;
    output->fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    output->error = output->fd < 0 ? errno : 0;
    output->direct = true;
    output->file = (AtomicFile){.fd = output->fd};
    return !output->error;
}

/* ---- Writing ---- */

/* Keeps write_periodically from writing while another thread drains the buffer. */
static pthread_mutex_t writing = PTHREAD_MUTEX_INITIALIZER;

static void write_up_to(Output *output, size_t end) {
    const char *const bytes = output->bytes + output->written;
    const size_t size = end - output->written;
    output->written = end;
    if (!output->error) {
        output->error = output->sink ? output->sink(output->context, bytes, size)
                                     : write_all(output->fd, bytes, size);
    }
}

/* Writes the first `size` bytes, and takes them out of the buffer. Signals are held off from the
 * start of a write until this write or a later one ends with a whole record. */
static void drain(Output *output, size_t size, bool ends_record) {
    if (output->direct) {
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
    if (output->direct) {
        if (ends_record) {
            signals_release();
        }
        pthread_mutex_unlock(&writing);
    }
}

bool output_flush(Output *output) {
    if (output->size > 0 || output->mid_record) {
        drain(output, output->size, true);
    }
    return !output->error;
}

void output_spill(Output *output) {
    /* Blocks seldom end at a line's end, so a signal that waits for one is given it here. */
    if (signal_is_waiting() && !output->marks_records) {
        const char *const line_end = memchr(output->bytes, '\n', output->size);
        if (line_end) {
            drain(output, (size_t)(line_end + 1 - output->bytes), true);
        }
    }
    drain(output, MIN(output->size, OUTPUT_BLOCK), false);
}

/* ---- Writing finished records in time ----
 *
 * A short run writes its records as soon as they are offered, and so needs no thread. A longer run
 * would pay too much for all those small writes, so it starts a thread that writes them a few times
 * a second. Where no thread can start, the run goes on as a short one does. */

/* It moves nothing in the buffer, so one thread may call it while another adds more. */
static void write_finished(Output *output) {
    pthread_mutex_lock(&writing);
    if (output->finished > output->written) {
        signals_hold(output->fd);
        progress_make_way();
        write_up_to(output, output->finished);
        signals_release();
    }
    pthread_mutex_unlock(&writing);
}

/* The thread ends with the process. Once the output is closed, it finds nothing more to write. */
static void *write_periodically(void *output) {
    /* Answers are promised within a second. This leaves most of it to spare on a busy machine. */
    enum { PERIOD_MS = 200 };
    for (;;) {
        poll(NULL, 0, PERIOD_MS);
        write_finished(output);
    }
    return NULL;
}

/* A signal calls this. It takes no lock, since by then no other write is under way or can start. */
static void write_last(void *output) {
    write_up_to(output, ((const Output *)output)->finished);
}

void output_make_timely(Output *output) {
    output->marks_records = true;
    output->terminal = isatty(output->fd);
    if (output->direct) {
        signals_write_last(output->fd, write_last, output);
    }
}

void output_offer(Output *output) {
    /* This many small writes cost about as much as starting a thread. */
    enum { WRITES_BEFORE_THREAD = 32 };
    static uint64_t writes;
    static bool has_thread;
    if (!output->direct || has_thread || output->finished == output->written) {
        return;
    }
    write_finished(output);
    if (++writes == WRITES_BEFORE_THREAD && !output->terminal) {
        pthread_t thread;
        has_thread = thread_start(&thread, write_periodically, output);
    }
}

/* ---- Closing ---- */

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

void output_json_string(Output *output, const char *text) {
    const uint8_t *at = (const uint8_t *)text;
    const uint8_t *const end = at + strlen(text);
    output_text(output, "\"");
    while (at < end) {
        if (*at >= ' ' && *at <= '~' && *at != '"' && *at != '\\') {
            *output_room(output) = (char)*at++;
            output->size++;
            continue;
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

void output_json_member(Output *output, const char *key, const char *text) {
    output_printf(output, ",\"%s\":", key);
    output_json_string(output, text);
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
