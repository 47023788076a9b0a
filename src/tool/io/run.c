#include "tool/io/run.h"

#include "lib/core/clock.h"
#include "tool/io/progress.h"

#include <inttypes.h>
#include <unistd.h>

typedef struct {
    const Options *options;
    const Task *task;
    PathList list;
    tetro_solver *solver;
    Output *output;
    bool terminal;
    Totals totals;
} Run;

static void open_entry(const Entry *entry, Output *pending, InputFile *file) {
    if (!entry->error) {
        input_open(file, entry->path, entry->named ? ANY_FILE : ONLY_REGULAR, pending);
        return;
    }
    *file = (InputFile){.path = entry->path, .fd = -1};
    file->failure = failure_from_errno(entry->path, "open", MAX(entry->error, 0));
    if (entry->error == NO_INPUTS) {
        fault_at(&file->failure.fault, 0, 0, "the directory has no *.in file");
    } else if (entry->error == SPECIAL_FILE) {
        input_fail_with(file, NOT_REGULAR);
    }
}

static void add_totals(Totals *sum, const Totals *part) {
    sum->files++;
    sum->failed_files += part->failed_files;
    sum->grids += part->grids;
    sum->cells += part->cells;
    sum->bytes += part->bytes;
    sum->exit_code = MAX(sum->exit_code, part->exit_code);
    sum->stopped |= part->stopped;
}

static void run_jobs(Run *run) {
    Totals *const totals = &run->totals;
    while (totals->files < run->list.count && !totals->stopped) {
        Job job = {run->options, run->solver, .output = run->output, run->terminal, totals};
        open_entry(entry_at(&run->list, (size_t)totals->files), run->output, &job.file);
        run->task->work(&job);
        input_close(&job.file);
        add_totals(totals, &job.totals);
        totals->stopped |= run->output->error != 0;
    }
}

/* Says why the run cannot begin, unless it returns EXIT_OK. */
static ExitCode start(Run *run) {
    const Options *const options = run->options;
    tetro_options solver = options->solver;
    solver.flags |= run->task->solver_flags;
    const tetro_status status = list_paths(options->paths, options->path_count, &run->list)
                                    ? tetro_solver_new(&solver, &run->solver)
                                    : TETRO_NO_MEMORY;
    if (status != TETRO_OK) {
        return complain_of_status(status);
    }
    const ExitCode clash = refuse_clashes(&run->list, options->output, run->task->answers);
    if (clash != EXIT_OK || !output_open(run->output, options->output)) {
        return clash != EXIT_OK ? clash : EXIT_SYSTEM;
    }
    run->terminal = isatty(run->output->fd);
    if (!options->quiet) {
        progress_start(run->output->fd, run->list.total_unknown ? 0 : run->list.total_bytes);
    }
    return EXIT_OK;
}

static void print_stats(const Totals *totals, double seconds, tetro_isa isa) {
    say("%" PRIu64 " grid%s, %" PRIu64 " cells, %" PRIu64 " bytes in %.3f s: %.1f MB/s, "
        "%.1f million cells/s (%s)",
        totals->grids, plural(totals->grids), totals->cells, totals->bytes, seconds,
        (double)totals->bytes / seconds / 1e6, (double)totals->cells / seconds / 1e6,
        tetro_isa_name(isa));
}

ExitCode run_files(const Options *options, const Task *task) {
    const double start_time = seconds_now();
    Output output;
    output_open(&output, NULL);
    Run run = {options, task, .output = &output};
    Totals *const totals = &run.totals;
    totals->exit_code = start(&run);
    totals->stopped = totals->exit_code != EXIT_OK;
    run_jobs(&run);
    if (task->passed && totals->files > 0 && output_flush(&output)) {
        say("%" PRIu64 " file%s: %" PRIu64 " %s, %" PRIu64 " failed", totals->files,
            plural(totals->files), totals->files - totals->failed_files, task->passed,
            totals->failed_files);
    }
    progress_hide();
    const ExitCode closing = output_close(&output, !totals->stopped);
    if (options->stats && totals->files > 0) {
        print_stats(totals, MAX(seconds_now() - start_time, 1e-9), tetro_solver_isa(run.solver));
    }
    tetro_solver_free(run.solver);
    path_list_free(&run.list);
    return MAX(totals->exit_code, closing);
}
