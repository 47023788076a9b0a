#include "cli/records.h"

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

static void start_record(Run *run) {
    output_text(&run->output, "{\"file\":");
    output_json_string(&run->output, run->path);
}

static void end_record(Output *output, const Failure *failure) {
    if (failure->fault.status != TETRO_OK) {
        output_text(output, ",\"error\":");
        output_json_string(output, failure->fault.message);
    }
    output_text(output, "}\n");
}

void print_json_result(Run *run, const tetro_event *event) {
    Output *const output = &run->output;
    const tetro_result *const result = &event->result;
    start_record(run);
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
static void report_failure(Run *run, const Failure *failure, uint64_t line) {
    run_complain(run, failure);
    if (!(run->options->solver.flags & TETRO_KEEP_GOING)) {
        run->stopped = true;
    } else if (run->options->jsonl) {
        start_record(run);
        print_position(&run->output, ",\"grid\":", failure->grid);
        print_position(&run->output, ",\"line\":", line);
        end_record(&run->output, failure);
    } else {
        output_text(&run->output, "error\n");
    }
}

typedef struct {
    Run *run;
    PrintResult *print_result;
} Printer;

COLD static void report_error_event(Run *run, const tetro_event *event) {
    const Failure failure = failure_from_error(run->path, TETRO_BAD_DATA, event->error);
    report_failure(run, &failure, event->line);
}

static int print_event(void *context, const tetro_event *event) {
    const Printer *const printer = context;
    Run *const run = printer->run;
    run_observe(run, event);
    if (event->kind == TETRO_EVENT_RESULT) {
        printer->print_result(run, event);
    } else if (event->kind == TETRO_EVENT_ERROR) {
        report_error_event(run, event);
    }
    return run->output.error || run->stopped;
}

void print_grid_records(Run *run, PrintResult *print_result) {
    Printer printer = {run, print_result};
    for (InputFile file; run_next_file(run, &file); input_close(&file)) {
        if (file.failure.fault.status != TETRO_OK) {
            report_failure(run, &file.failure, 0);
            continue;
        }
        const Failure failure = input_solve(&file, run->solver, print_event, &printer);
        if (exit_code_of(&failure) == EXIT_SYSTEM && !run->output.error && !run->stopped) {
            report_failure(run, &failure, 0);
        }
    }
}

/* ---- A record for each file ---- */

void print_file_record(Run *run, const char *status, const Failure *failure) {
    Output *const output = &run->output;
    if (failure->fault.status != TETRO_OK) {
        run_complain(run, failure);
        run->failed_files++;
    }
    if (run->options->jsonl) {
        /* A fault in an answer file has a position there, not in this record's file. */
        const bool elsewhere = failure->path && failure->path != run->path;
        start_record(run);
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
        output_text(output, describe_path(run->path).text);
        output_printf(output, ": %s\n", status);
    }
    if (run->terminal) {
        output_flush(output);
    }
}

void summarize_files(Run *run, const char *passed) {
    if (output_flush(&run->output)) {
        say("%" PRIu64 " file%s: %" PRIu64 " %s, %" PRIu64 " failed", run->files,
            plural(run->files), run->files - run->failed_files, passed, run->failed_files);
    }
}
