/* Formats results and errors as plain text, JSON Lines or CSV. */
#include "tool/jobs/job.h"

#include <inttypes.h>
#include <string.h>

/* ---- How a record starts ---- */

/* Whether a spreadsheet would run the field as a formula. Some also accept the full-width forms of
 * the four signs. */
static bool starts_as_formula(const char *text) {
    static const char *const full_width[] = {"\xEF\xBC\x9D", "\xEF\xBC\x8B", "\xEF\xBC\x8D",
                                             "\xEF\xBC\xA0"};
    bool found = text[0] != '\0' && strchr("=+-@\t\r\n", text[0]) != NULL;
    for (size_t i = 0; i < COUNT_OF(full_width) && !found; i++) {
        found = strncmp(text, full_width[i], strlen(full_width[i])) == 0;
    }
    return found;
}

/* Writes the record up to the end of the file's name. CSV has no escapes, so a name keeps its
 * control characters, unless it goes to a terminal. */
static void start_record(Job *job) {
    const char *const path = job->file.path;
    if (job->options->format == FORMAT_JSONL) {
        output_text(job->output, "{\"file\":");
        output_json_string(job->output, path);
        return;
    }
    const char *const guard = starts_as_formula(path) && strcmp(path, "-") != 0 ? "./" : "";
    const bool terminal = job->ticket->order->output->terminal;
    output_csv_field(job->output, guard, terminal ? describe_path(path).text : path);
}

/* Also copies that text from the buffer, unless it is too long or part of it has been written. */
NEVER_INLINE static void start_record_and_remember(Job *job) {
    const Output *const output = job->output;
    const uint64_t start = output->drained + output->size;
    start_record(job);
    const size_t size = (size_t)(output->drained + output->size - start);
    if (size <= sizeof job->record_start && size <= output->size) {
        memcpy(job->record_start, output->bytes + output->size - size, size);
        job->record_start_size = size;
    }
}

/* Starts a record, and returns where the rest of it goes. A file's name is escaped only once. */
ALWAYS_INLINE char *start_result(Job *job) {
    const size_t size = job->record_start_size;
    if (UNLIKELY(size == 0)) {
        start_record_and_remember(job);
    }
    return (char *)memcpy(output_room(job->output), job->record_start, size) + size;
}

/* Copies a string literal without its NUL, and gives the end of the copy. */
#define PUT(at, literal) ((char *)memcpy(at, literal, sizeof(literal) - 1) + sizeof(literal) - 1)

/* In small grids most indices have one digit, and that case needs no call. */
ALWAYS_INLINE char *put_index(char *at, uint64_t index) {
    *at = (char)('0' + index);
    return index < 10 ? at + 1 : format_integer(at, (int64_t)index);
}

/* ---- JSON ---- */

void print_position(Output *output, const char *key, uint64_t position) {
    if (position) {
        output_printf(output, "%s%" PRIu64, key, position);
    }
}

/* With small grids this takes longer than solving, so it is written straight into the buffer. */
ALWAYS_INLINE char *put_result_fields(char *at, const tetro_event *event) {
    const tetro_result *const result = &event->result;
    at = format_integer(PUT(at, "\"grid\":"), (int64_t)event->grid);
    if (event->line) {
        at = format_integer(PUT(at, ",\"line\":"), (int64_t)event->line);
    }
    at = put_index(PUT(at, ",\"rows\":"), event->rows);
    at = put_index(PUT(at, ",\"cols\":"), event->cols);
    at = format_integer(PUT(at, ",\"sum\":"), result->sum);
    at = PUT(at, ",\"piece\":\"");
    *at++ = result->piece;
    at = PUT(at, "\",\"cells\":[[");
    for (size_t i = 0; i < 4; i++) {
        at = put_index(at, result->cells[i].row);
        at = put_index(PUT(at, ","), result->cells[i].col);
        at = i < 3 ? PUT(at, "],[") : PUT(at, "]]");
    }
    return at;
}

void print_result_fields(Output *output, const tetro_event *event) {
    output_advance(output, put_result_fields(output_room(output), event));
}

void print_json_result(Job *job, const tetro_event *event) {
    char *const at = start_result(job);
    output_advance(job->output, PUT(put_result_fields(PUT(at, ","), event), "}\n"));
}

/* The rest of a record that is not a result: where the failure is, and its message. */
static void end_json_record(Output *output, const Failure *failure, uint64_t line,
                            uint64_t column) {
    print_position(output, ",\"grid\":", failure->grid);
    print_position(output, ",\"line\":", line);
    print_position(output, ",\"column\":", column);
    if (has_failed(failure)) {
        output_json_member(output, "error", failure->fault.message);
    }
    output_text(output, "}\n");
}

/* ---- CSV ---- */

/* A position that does not apply is an empty field. */
ALWAYS_INLINE char *put_csv_position(char *at, uint64_t position) {
    *at++ = ',';
    return position ? format_integer(at, (int64_t)position) : at;
}

void print_csv_result(Job *job, const tetro_event *event) {
    const tetro_result *const result = &event->result;
    char *at = put_csv_position(start_result(job), event->grid);
    at = put_csv_position(at, event->line);
    at = put_index(PUT(at, ","), event->rows);
    at = put_index(PUT(at, ","), event->cols);
    at = format_integer(PUT(at, ","), result->sum);
    at = PUT(at, ",");
    *at++ = result->piece;
    for (size_t i = 0; i < 4; i++) {
        at = put_index(PUT(at, ","), result->cells[i].row);
        at = put_index(PUT(at, ","), result->cells[i].col);
    }
    output_advance(job->output, PUT(at, ",\n"));
}

static void print_csv_error(Job *job, const Failure *failure, uint64_t line) {
    const char *const message = failure->fault.message;
    char *at = put_csv_position(start_result(job), failure->grid);
    at = put_csv_position(at, line);
    output_advance(job->output, PUT(at, ",,,,,,,,,,,,,"));
    output_csv_field(job->output, starts_as_formula(message) ? " " : "", message);
    output_text(job->output, "\n");
}

/* ---- A record for each grid ---- */

/* `line` is where the bad grid starts, which may be before the fault. */
static void report_failure(Job *job, const Failure *failure, uint64_t line) {
    job_complain(job, failure);
    job->totals.failed_grids += failure->grid > 0;
    job->totals.failed_files += failure->grid == 0;
    if (!job->options->keep_going) {
        job->totals.stopped = true;
    } else if (job->options->format == FORMAT_JSONL) {
        start_record(job);
        end_json_record(job->output, failure, line, 0);
    } else if (job->options->format == FORMAT_CSV) {
        print_csv_error(job, failure, line);
    } else {
        output_text(job->output, "error\n");
    }
}

COLD static void report_error_event(Job *job, const tetro_event *event) {
    const Failure failure = failure_from_error(job->file.path, TETRO_BAD_DATA, event->error);
    report_failure(job, &failure, event->line);
}

static int print_event(void *context, const tetro_event *event) {
    Job *const job = context;
    Output *const output = job->output;
    job_observe(job, event);
    if (event->kind == TETRO_EVENT_RESULT && !job->print_result) {
        output_sum(output, event->result.sum);
    } else if (event->kind == TETRO_EVENT_RESULT) {
        job->print_result(job, event);
    } else if (event->kind == TETRO_EVENT_ERROR) {
        report_error_event(job, event);
    }
    output_end_record(output);
    return output->error || job->totals.stopped;
}

void print_grid_records(Job *job) {
    const Failure failure = job_solve(job, job->solver, print_event, job);
    if (has_failed(&failure)) {
        report_failure(job, &failure, 0);
    }
}

/* ---- A record for each file ---- */

void print_file_record(Job *job, const char *status, const Failure *failure) {
    Output *const output = job->output;
    if (has_failed(failure)) {
        job_complain(job, failure);
        job->totals.failed_files++;
    }
    if (job->options->format == FORMAT_JSONL) {
        /* A fault in an answer file has a position there, not in this record's file. */
        const bool elsewhere = failure->path && failure->path != job->file.path;
        start_record(job);
        output_printf(output, ",\"status\":\"%s\"", status);
        if (elsewhere) {
            output_json_member(output, "answers", failure->path);
        }
        end_json_record(output, failure, failure->fault.line, failure->fault.column);
    } else {
        output_text(output, describe_path(job->file.path).text);
        output_text(output, ": ");
        output_text(output, status);
        output_text(output, "\n");
    }
}
