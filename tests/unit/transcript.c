/* Feeds a batch to the library whole or in pieces, and writes each event as a line of text. */
#include "transcript.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void text_clear(Text *text) {
    text->size = 0;
    text_append(text, "", 0);
}

/* Uses aligned_alloc, since the harness counts calls of malloc and may make them fail. */
void text_append(Text *text, const void *bytes, size_t size) {
    if (text->size + size >= text->capacity) {
        text->capacity = ((text->size + size) / 64 + 1) * 128;
        char *const grown = aligned_alloc(64, text->capacity);
        if (!grown) {
            abort();
        }
        memcpy(grown, text->bytes ? text->bytes : "", text->size);
        free(text->bytes);
        text->bytes = grown;
    }
    memcpy(text->bytes + text->size, bytes, size);
    text->size += size;
    text->bytes[text->size] = '\0';
}

void text_printf(Text *text, const char *format, ...) {
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    text_append(text, line, strlen(line));
}

tetro_solver *solver_for(const Way *way) {
    tetro_solver *solver = NULL;
    if (tetro_solver_new(&way->options, &solver) != TETRO_OK) {
        return NULL;
    }
    solver->usable_threads = solver->threads; /* however few the CPUs are */
    if (way->chunk_bytes > 0) {
        solver->tuning =
            (Tuning){.chunk_bytes = way->chunk_bytes, .cells_per_job = way->chunk_bytes};
    }
    return solver;
}

void write_result(Text *text, const tetro_result *result) {
    text_printf(text, "= %" PRId64, result->sum);
    if (result->piece) {
        text_printf(text, " %c", result->piece);
        for (size_t i = 0; i < 4; i++) {
            text_printf(text, " %u,%u", result->cells[i].row, result->cells[i].col);
        }
    }
    text_printf(text, "\n");
}

static int write_event(void *context, const tetro_event *event) {
    Text *const text = context;
    if (event->kind == TETRO_EVENT_PROGRESS) {
        return 0;
    }
    if (event->kind != TETRO_EVENT_NOTE && event->kind != TETRO_EVENT_WARNING) {
        text_printf(text, "%" PRIu64 "@%" PRIu64 " ", event->grid, event->line);
    }
    if (event->kind == TETRO_EVENT_RESULT) {
        text_printf(text, "%" PRIu64 "x%" PRIu64 " ", event->rows, event->cols);
        write_result(text, &event->result);
    } else if (event->kind == TETRO_EVENT_ANSWER) {
        text_printf(text, "answer %" PRId64 "\n", event->answer);
    } else {
        const char *const remark = event->kind == TETRO_EVENT_NOTE ? "note" : "warning";
        text_printf(text, "%s %" PRIu64 ":%" PRIu64 " %s\n",
                    event->kind == TETRO_EVENT_ERROR ? "error" : remark, event->error->line,
                    event->error->column, event->error->message);
    }
    return 0;
}

typedef struct {
    const Way *way;
    const uint8_t *input;
    size_t size;
    size_t at;
} Reader;

static ptrdiff_t read_piece(void *context, void *buffer, size_t capacity, int may_wait) {
    Reader *const reader = context;
    const size_t split_at = MIN(reader->way->split_at, reader->size);
    if (reader->at == split_at && !may_wait) {
        return TETRO_READ_AGAIN;
    }
    const size_t left = (reader->at < split_at ? split_at : reader->size) - reader->at;
    const size_t size = MIN(MIN(capacity, reader->way->read_bytes), left);
    memcpy(buffer, reader->input + reader->at, size);
    reader->at += size;
    return (ptrdiff_t)size;
}

tetro_status transcribe_with(tetro_solver *solver, const Way *way, const void *input, size_t size,
                             Text *transcript) {
    Reader reader = {way, input, size, 0};
    text_clear(transcript);
    const tetro_status status =
        !solver           ? TETRO_NO_MEMORY
        : way->read_bytes ? tetro_solve_stream(solver, read_piece, &reader, write_event, transcript)
                          : tetro_solve_buffer(solver, input, size, write_event, transcript);
    text_printf(transcript, "end: %s\n", tetro_status_text(status));
    return status;
}

tetro_status transcribe(const Way *way, const void *input, size_t size, Text *transcript) {
    tetro_solver *const solver = solver_for(way);
    const tetro_status status = transcribe_with(solver, way, input, size, transcript);
    tetro_solver_free(solver);
    return status;
}
