#include "tool/io/records.h"

#include <inttypes.h>
#include <string.h>

/* ---- JSON ---- */

/* `before` is a short literal. */
ALWAYS_INLINE void print_number(Output *output, const char *before, int64_t number) {
    const size_t size = strlen(before);
    char *const room = output_room(output);
    memcpy(room, before, size); // NOLINT(bugprone-not-null-terminated-result)
    output_advance(output, format_integer(room + size, number));
}

/* Positions count from 1, so 0 is one that does not apply. */
ALWAYS_INLINE void print_position(Output *output, const char *key, uint64_t position) {
    if (position) {
        print_number(output, key, (int64_t)position);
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

void print_json_result(Job *job, const tetro_event *event) {
    Output *const output = job->output;
    const tetro_result *const result = &event->result;
    start_record(job);
    print_position(output, ",\"grid\":", event->grid);
    print_position(output, ",\"line\":", event->line);
    print_number(output, ",\"rows\":", (int64_t)event->rows);
    print_number(output, ",\"cols\":", (int64_t)event->cols);
    print_number(output, ",\"sum\":", result->sum);
    output_text(output, ",\"piece\":\"");
    output_bytes(output, &result->piece, 1);
    for (size_t i = 0; i < 4; i++) {
        print_number(output, i == 0 ? "\",\"cells\":[[" : "],[", result->cells[i].row);
        print_number(output, ",", result->cells[i].col);
    }
    output_text(output, "]]}\n");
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
