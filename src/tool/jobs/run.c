#include "tool/jobs/run.h"

#include "lib/core/clock.h"
#include "lib/core/thread.h"
#include "tool/io/progress.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

/* A larger file is solved in its turn, by all the threads, so its records stream. */
enum { LARGEST_SHARED_FILE = 4 << 20, MOST_WORKERS = 64 };

typedef struct {
    const Options *options;
    const Task *task;
    PathList list;
    tetro_solver *solver; /* with all the threads */
    Turns turns;
} Run;

typedef struct {
    Run *run;
    tetro_solver *solver; /* with one thread, unless this is the only worker */
    pthread_t thread;
} FileWorker;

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

/* ---- Jobs ---- */

static int print_in_order(void *ticket, const char *bytes, size_t size) {
    return ticket_print(ticket, bytes, size);
}

static void run_job(const FileWorker *worker, Ticket *ticket, Output *own_output) {
    Run *const run = worker->run;
    const Entry *const entry = entry_at(&run->list, ticket->index);
    Job job = {run->options, worker->solver, .file.fd = -1, .entry = entry, .ticket = ticket};
    bool going = !entry->streams || ticket_go_alone(ticket);
    if (going) {
        open_entry(entry, entry->streams ? run->turns.output : NULL, &job.file);
    }
    if (going && !ticket->alone && job.file.size > LARGEST_SHARED_FILE) {
        going = ticket_go_alone(ticket);
    }
    if (going) {
        output_open_sink(own_output, print_in_order, ticket);
        job.output = ticket->has_turn ? run->turns.output : own_output;
        job.solver = ticket->alone ? run->solver : worker->solver;
        run->task->work(&job);
        output_flush(own_output);
    }
    input_close(&job.file);
    ticket_finish(ticket, &job.totals, job.staged);
}

static void report_staged(void *context, size_t index, const Staged *staged, Totals *totals) {
    Run *const run = context;
    Ticket ticket = {&run->turns, index, .has_turn = true};
    const Entry *const entry = entry_at(&run->list, index);
    Job job = {run->options,      .file.path = entry->path,
               .entry = entry,    .output = run->turns.output,
               .ticket = &ticket, .totals = *totals};
    const Failure failure =
        staged->error ? failure_from_errno(staged->target, "write", staged->error) : (Failure){0};
    run->task->report_staged(&job, &failure);
    *totals = job.totals;
}

static void *work(void *argument) {
    const FileWorker *const worker = argument;
    Output own_output;
    for (Ticket ticket; turns_claim(&worker->run->turns, &ticket);) {
        run_job(worker, &ticket, &own_output);
    }
    return NULL;
}

/* ---- Threads ---- */

static size_t count_workers(const Run *run) {
    enum { DESCRIPTORS_A_WORKER = 2, OTHER_DESCRIPTORS = 12 };
    if (run->task->serial || run->list.count == 1) {
        return 1;
    }
    size_t count = MIN(tetro_solver_threads(run->solver), MIN(run->list.count, MOST_WORKERS));
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0 && files.rlim_cur != RLIM_INFINITY) {
        const rlim_t spare = MAX(files.rlim_cur, OTHER_DESCRIPTORS) - OTHER_DESCRIPTORS;
        count = (size_t)MIN(count, spare / DESCRIPTORS_A_WORKER);
    }
    return MAX(count, 1);
}

/* A helper that cannot start is done without. */
static tetro_status run_workers(Run *run, tetro_options solver) {
    FileWorker workers[MOST_WORKERS] = {{run, .solver = run->solver}};
    const size_t count = count_workers(run);
    tetro_status status = TETRO_OK;
    solver.threads = 1;
    for (size_t i = 0; count > 1 && i < count && status == TETRO_OK; i++) {
        workers[i].run = run;
        status = tetro_solver_new(&solver, &workers[i].solver);
    }
    size_t started = 1;
    if (status == TETRO_OK) {
        while (started < count && thread_start(&workers[started].thread, work, &workers[started])) {
            started++;
        }
        work(&workers[0]);
    }
    for (size_t i = 0; count > 1 && i < count; i++) {
        if (i > 0 && i < started) {
            pthread_join(workers[i].thread, NULL);
        }
        tetro_solver_free(workers[i].solver);
    }
    return status;
}

/* ---- The run ---- */

/* Says why the run could not begin, unless it returns EXIT_OK. */
static ExitCode run_all(Run *run) {
    const Options *const options = run->options;
    Turns *const turns = &run->turns;
    tetro_options solver = options->solver;
    solver.flags |= run->task->solver_flags;
    if (list_paths(options->paths, options->path_count, &run->list)) {
        turns->count = run->list.count;
        turns->outcomes = calloc(MIN(turns->count, TURN_WINDOW), sizeof *turns->outcomes);
    }
    tetro_status status =
        turns->outcomes ? tetro_solver_new(&solver, &run->solver) : TETRO_NO_MEMORY;
    if (status != TETRO_OK) {
        return complain_of_status(status);
    }
    const ExitCode clash = refuse_clashes(&run->list, options->output, run->task->answers);
    if (clash != EXIT_OK || !output_open(turns->output, options->output)) {
        return clash != EXIT_OK ? clash : EXIT_SYSTEM;
    }
    turns->terminal = isatty(turns->output->fd);
    if (!options->quiet && isatty(STDERR_FILENO)) {
        progress_start(turns->output->fd, total_size(&run->list));
    }
    status = run_workers(run, solver);
    return status == TETRO_OK ? EXIT_OK : complain_of_status(status);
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
    Run run = {options, task,
               .turns = {.output = &output,
                         .report_staged = report_staged,
                         .context = &run,
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .changed = PTHREAD_COND_INITIALIZER}};
    const ExitCode starting = run_all(&run);
    const Totals *const totals = &run.turns.totals;
    if (task->passed && totals->files > 0 && output_flush(&output)) {
        say("%" PRIu64 " file%s: %" PRIu64 " %s, %" PRIu64 " failed", totals->files,
            plural(totals->files), totals->files - totals->failed_files, task->passed,
            totals->failed_files);
    }
    progress_hide();
    const ExitCode closing = output_close(&output, starting == EXIT_OK && !totals->stopped);
    if (options->stats && totals->files > 0) {
        print_stats(totals, MAX(seconds_now() - start_time, 1e-9), tetro_solver_isa(run.solver));
    }
    turns_free(&run.turns);
    tetro_solver_free(run.solver);
    path_list_free(&run.list);
    return MAX(MAX(starting, totals->exit_code), closing);
}
