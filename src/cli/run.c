#include "cli/run.h"

#include "cli/clashes.h"
#include "cli/progress.h"
#include "core/clock.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

bool run_stop(Run *run, ExitCode exit_code) {
    run->exit_code = MAX(run->exit_code, exit_code);
    run->stopped = true;
    return false;
}

bool run_start(Run *run, const Options *options, const tetro_options *solver_options) {
    /* Not the output's buffer: most of it is never touched, and pages cost time. */
    memset(run, 0, offsetof(Run, output));
    run->options = options;
    run->start_time = seconds_now();
    output_open(&run->output, NULL);

    const tetro_status status = list_paths(options->paths, options->path_count, &run->list)
                                    ? tetro_solver_new(solver_options, &run->solver)
                                    : TETRO_NO_MEMORY;
    if (status != TETRO_OK) {
        return run_stop(run, complain_of_status(status));
    }
    const ExitCode clash = refuse_clashes(&run->list, options->output,
                                          options->update              ? WRITES_ANSWERS
                                          : options->command == VERIFY ? READS_ANSWERS
                                                                       : IGNORES_ANSWERS);
    if (clash != EXIT_OK) {
        return run_stop(run, clash);
    }
    if (!output_open(&run->output, options->output)) {
        return run_stop(run, EXIT_SYSTEM);
    }
    run->terminal = isatty(run->output.fd);
    if (!options->quiet) {
        progress_start(run->output.fd, run->list.total_unknown ? 0 : run->list.total_bytes);
    }
    return true;
}

bool run_next_file(Run *run, InputFile *file) {
    run->bytes += run->file_bytes;
    run->file_bytes = 0;
    run->stopped |= run->output.error != 0;
    if (run->stopped || run->files == run->list.count) {
        return false;
    }
    progress_update(run->bytes, run->grids);
    const Entry *const entry = entry_at(&run->list, run->files++);
    run->path = entry->path;
    if (!entry->error) {
        input_open(file, entry->path, entry->named ? ANY_FILE : ONLY_REGULAR, &run->output);
        return true;
    }
    *file = (InputFile){.path = entry->path, .fd = -1, .failure = {.path = entry->path}};
    if (entry->error == NO_INPUTS) {
        fault_at(&file->failure.fault, 0, 0, "the directory has no *.in file");
    } else if (entry->error == SPECIAL_FILE) {
        fault_at(&file->failure.fault, 0, 0, NOT_REGULAR);
        file->failure.fault.status = TETRO_READ_FAILED;
    } else {
        file->failure = failure_from_errno(entry->path, "open", entry->error);
    }
    return true;
}

void run_complain(Run *run, const Failure *failure) {
    output_flush(&run->output);
    const ExitCode exit_code = complain(failure);
    run->exit_code = MAX(run->exit_code, exit_code);
}

void run_observe_rare(Run *run, const tetro_event *event) {
    const bool warns = event->kind == TETRO_EVENT_WARNING;
    if (warns || (event->kind == TETRO_EVENT_NOTE && !run->options->quiet)) {
        output_flush(&run->output);
        say("%s:%" PRIu64 ": %s: %s", describe_path(run->path).text, event->line,
            warns ? "warning" : "note", event->error->message);
    } else if (event->kind == TETRO_EVENT_PROGRESS) {
        run->file_bytes = event->offset;
        progress_update(run->bytes + run->file_bytes, run->grids);
        if (run->terminal) {
            output_flush(&run->output);
        }
    }
}

static void print_stats(const Run *run) {
    const double seconds = MAX(seconds_now() - run->start_time, 1e-9);
    const uint64_t bytes = run->bytes + run->file_bytes;
    say("%" PRIu64 " grid%s, %" PRIu64 " cells, %" PRIu64 " bytes in %.3f s: %.1f MB/s, "
        "%.1f million cells/s (%s)",
        run->grids, plural(run->grids), run->cells, bytes, seconds, (double)bytes / seconds / 1e6,
        (double)run->cells / seconds / 1e6, tetro_isa_name(tetro_solver_isa(run->solver)));
}

ExitCode run_finish(Run *run) {
    progress_hide();
    const ExitCode closing = output_close(&run->output, !run->stopped);
    if (run->options->stats && run->files > 0) {
        print_stats(run);
    }
    tetro_solver_free(run->solver);
    path_list_free(&run->list);
    return MAX(run->exit_code, closing);
}
