#include "tool/jobs/records.h"

#include <inttypes.h>
#include <string.h>

/* ---- JSON ---- */

/* Positions count from 1, so 0 is one that does not apply. */
static void print_position(Output *output, const char *key, uint64_t position) {
    if (position) {
        output_printf(output, "%s%" PRIu64, key, position);
    }
}

static void start_record(Job *job) {
    output_text(job->output, "{\"file\":");
    output_json_string(job->output, job->file.path);
}

static void end_record(Output *output, const Failure *failure) {
    if (failure->fault.status != TETRO_OK) {
        output_text(output, ",\"error\":");
        output_json_string(output, failure->fault.message);
    }
    output_text(output, "}\n");
}

#define PUT(at, literal) ((char *)memcpy(at, literal, sizeof(literal) - 1) + sizeof(literal) - 1)

ALWAYS_INLINE char *put_index(char *at, uint64_t index) {
    *at = (char)('0' + index);
    return index < 10 ? at + 1 : format_integer(at, (int64_t)index);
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
    const char *const path = job->file.path;
    if (job->plain_name_size == 0) {
        const size_t size = json_plain_length(path);
        job->plain_name_size = path[size] == '\0' && size < OUTPUT_ROOM / 2 ? size : 0;
    }
    if (job->plain_name_size == 0) {
        start_record(job);
    }
    char *at = output_room(job->output);
    if (job->plain_name_size > 0) {
        at = PUT(at, "{\"file\":\"");
        memcpy(at, path, job->plain_name_size);
        at = PUT(at + job->plain_name_size, "\"");
    }
    at = put_result_fields(PUT(at, ","), event);
    output_advance(job->output, PUT(at, "}\n"));
}

/* ---- A record for each grid ---- */

/* `line` is where the record starts, which may be before the fault. */
static void report_failure(Job *job, const Failure *failure, uint64_t line) {
    job_complain(job, failure);
    if (!job->options->keep_going) {
        job->totals.stopped = true;
    } else if (job->options->format == FORMAT_JSONL) {
        start_record(job);
        print_position(job->output, ",\"grid\":", failure->grid);
        print_position(job->output, ",\"line\":", line);
        end_record(job->output, failure);
    } else {
        output_text(job->output, "error\n");
    }
}

typedef struct {
    Job *job;
    PrintResult *print_result;
} Printer;

COLD static void report_error_event(Job *job, const tetro_event *event) {
    const Failure failure = failure_from_error(job->file.path, TETRO_BAD_DATA, event->error);
    report_failure(job, &failure, event->line);
}

static int print_event(void *context, const tetro_event *event) {
    const Printer *const printer = context;
    Job *const job = printer->job;
    job_observe(job, event);
    if (event->kind == TETRO_EVENT_RESULT) {
        printer->print_result(job, event);
    } else if (event->kind == TETRO_EVENT_ERROR) {
        report_error_event(job, event);
    }
    return job->output->error || job->totals.stopped;
}

void print_grid_records(Job *job, PrintResult *print_result) {
    Printer printer = {job, print_result};
    const bool opened = job->file.failure.fault.status == TETRO_OK;
    const Failure failure =
        opened ? input_solve(&job->file, job->solver, print_event, &printer) : job->file.failure;
    /* Bad data inside the file has had its record. */
    if (!opened ||
        (exit_code_of(&failure) == EXIT_SYSTEM && !job->output->error && !job->totals.stopped)) {
        report_failure(job, &failure, 0);
    }
}

/* ---- A record for each file ---- */

void print_file_record(Job *job, const char *status, const Failure *failure) {
    Output *const output = job->output;
    if (failure->fault.status != TETRO_OK) {
        job_complain(job, failure);
        job->totals.failed_files++;
    }
    if (job->options->format == FORMAT_JSONL) {
        /* A fault in an answer file has a position there, not in this record's file. */
        const bool elsewhere = failure->path && failure->path != job->file.path;
        start_record(job);
        output_printf(output, ",\"status\":\"%s\"", status);
        if (elsewhere) {
            output_text(output, ",\"answers\":");
            output_json_string(output, failure->path);
        }
        print_position(output, ",\"grid\":", failure->grid);
        print_position(output, ",\"line\":", failure->fault.line);
        print_position(output, ",\"column\":", failure->fault.column);
        end_record(output, failure);
    } else {
        output_text(output, describe_path(job->file.path).text);
        output_text(output, ": ");
        output_text(output, status);
        output_text(output, "\n");
    }
}
