#include "tool/jobs/run.h"

#include "lib/core/clock.h"
#include "lib/core/thread.h"
#include "tool/io/progress.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const Options *options;
    const Task *task;
    PathList list;
    tetro_solver *solver; /* with all the threads */
    size_t threads;       /* of that solver; found only if there are several files */
    size_t worker_count;
    Turns turns;
} Run;

typedef struct {
    Run *run;
    tetro_solver *solver; /* with one thread, unless this is the only worker */
    pthread_t thread;
} FileWorker;

/* ---- One thread for a file, or all ---- */

static uint64_t size_of(const Entry *entry) {
    struct stat status;
    const bool known = !entry->error && !entry->streams && stat(entry->path, &status) == 0;
    return known ? (uint64_t)status.st_size : 0;
}

/* Whether the files round this one would keep most threads busy while one thread solves it. Files
 * of one size go in rounds of one for each thread, so those earlier in its round count too. */
static bool has_company(const Run *run, size_t index, uint64_t size) {
    const uint64_t enough = size * run->threads * 3 / 4;
    const size_t end = MIN(index + 4 * run->threads, run->list.count);
    uint64_t company = size;
    for (size_t i = index - index % run->threads; i < end && company < enough; i++) {
        const Entry *const entry = entry_at(&run->list, i);
        if (i > index && entry->streams) {
            break;
        }
        const uint64_t its_size = i == index ? 0 : size_of(entry);
        company += MIN(its_size, size);
    }
    return company >= enough;
}

/* Files side by side share no step but printing. That is fastest, unless threads are left with no
 * file, or the records of later files are too many to keep until their turn. A decompressor is
 * slower than the one thread that reads from it. */
static bool wants_all_threads(const Run *run, const Job *job) {
    enum { SMALL_FILE = 4 << 20, HUGE_FILE = 128 << 20 };
    const uint64_t size = job->file.size;
    if (run->worker_count == 1 || size <= SMALL_FILE || input_is_compressed(&job->file)) {
        return false;
    }
    return size > HUGE_FILE || run->turns.overflowed || 4 * run->worker_count < 3 * run->threads ||
           !has_company(run, job->ticket->index, size);
}

/* ---- Jobs ---- */

static Job job_for(const Run *run, Ticket *ticket) {
    const Entry *const entry = entry_at(&run->list, ticket->index);
    return (Job){.options = run->options,
                 .file = {.path = entry->path, .fd = -1},
                 .entry = entry,
                 .output = run->turns.output,
                 .ticket = ticket};
}

static void open_entry(Job *job) {
    const Entry *const entry = job->entry;
    InputFile *const file = &job->file;
    if (entry->error == NO_INPUTS) {
        file->failure.path = entry->path;
        fault_at(&file->failure.fault, 0, 0,
                 "the directory has no *.in file, compressed or not, and no input with a partner "
                 "that holds its answers, as in/1.txt has out/1.txt and 01 has 01.a");
    } else if (entry->error == SPECIAL_FILE) {
        input_fail_with(file, NOT_REGULAR);
    } else if (entry->error) {
        file->failure = failure_from_errno(entry->path, "open", entry->error);
    } else {
        /* A stream is opened in its turn, so it may use the run's output. */
        input_open(file, entry->path, entry->named ? ANY_FILE : ONLY_REGULAR,
                   entry->streams ? job->output : NULL);
    }
    if (entry->streams && !job->options->quiet) {
        say_if_terminal(file->fd);
    }
}

/* Holds a job's records until it has the turn. */
typedef struct {
    Ticket *ticket;
    Output output;
} OwnOutput;

static int print_in_order(void *context, const char *bytes, size_t size) {
    OwnOutput *const own = context;
    return ticket_print(own->ticket, bytes, size, !own->output.mid_record);
}

static void do_task(const Task *task, Job *job) {
    task->work(job);
    /* A task that stopped early may not have seen what went wrong after that. */
    if (job_file_has_failed(job) && !job->said_file_failure) {
        job_complain(job, &job->file.failure);
        job->totals.stopped |= !task->passed && !job->options->keep_going;
    }
    job->totals.untrusted = job->file.untrusted;
    output_end_record(job->output);
}

static void run_job(const FileWorker *worker, Ticket *ticket, OwnOutput *own) {
    Run *const run = worker->run;
    Job job = job_for(run, ticket);
    bool going = !job.entry->streams || ticket_go_alone(ticket);
    if (going) {
        open_entry(&job);
    }
    if (going && !ticket->alone && wants_all_threads(run, &job)) {
        going = ticket_go_alone(ticket);
    }
    if (going) {
        own->ticket = ticket;
        output_open_sink(&own->output, print_in_order, own);
        own->output.marks_records = true;
        job.output = ticket->has_turn ? run->turns.output : &own->output;
        job.solver = ticket->alone ? run->solver : worker->solver;
        job.file.results = job.output;
        job.file.beside_others = !ticket->alone && run->worker_count > 1;
        do_task(run->task, &job);
        output_flush(&own->output);
    }
    input_close(&job.file);
    ticket_finish(ticket, &job.totals, job.staged);
}

static void report_staged(void *context, Ticket *ticket, const Staged *staged, Totals *totals) {
    const Run *const run = context;
    Job job = job_for(run, ticket);
    job.totals = *totals;
    const Failure failure =
        staged->error ? failure_from_errno(staged->target, "write", staged->error) : (Failure){0};
    run->task->report_staged(&job, &failure);
    output_end_record(job.output);
    *totals = job.totals;
}

static void *work(void *argument) {
    const FileWorker *const worker = argument;
    OwnOutput own;
    for (Ticket ticket; turns_claim(&worker->run->turns, &ticket);) {
        run_job(worker, &ticket, &own);
    }
    return NULL;
}

/* ---- Threads ---- */

/* Returns how many of the workers can have their files open, after raising the soft limit if that
 * is in the way. The most are open while a decompressor starts. */
static size_t find_descriptors(size_t workers) {
    enum { FOR_A_WORKER = 7, FOR_THE_REST = 12 };
    const rlim_t needed = (rlim_t)workers * FOR_A_WORKER + FOR_THE_REST;
    struct rlimit limit;
    if (workers == 1 || getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= needed) {
        return workers;
    }
    const struct rlimit raised = {MIN(needed, limit.rlim_max), limit.rlim_max};
    const rlim_t allowed =
        setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
    return (size_t)(MAX(allowed, FOR_THE_REST + FOR_A_WORKER) - FOR_THE_REST) / FOR_A_WORKER;
}

/* A thread that cannot start is done without. */
static void work_on_threads(FileWorker *workers, size_t count) {
    size_t started = 1;
    while (started < count && thread_start(&workers[started].thread, work, &workers[started])) {
        started++;
    }
    work(&workers[0]);
    for (size_t i = 1; i < started; i++) {
        pthread_join(workers[i].thread, NULL);
    }
}

static tetro_status run_workers(Run *run, tetro_options solver) {
    const bool spreads = !run->task->serial && run->list.count > 1;
    run->threads = spreads ? tetro_solver_threads(run->solver) : 1;
    const size_t count = find_descriptors(MIN(run->threads, run->list.count));
    run->worker_count = count;
    if (count <= 1) {
        work(&(FileWorker){run, .solver = run->solver});
        return TETRO_OK;
    }
    FileWorker *const workers = calloc(count, sizeof *workers);
    if (!workers) {
        return TETRO_NO_MEMORY;
    }
    tetro_status status = TETRO_OK;
    solver.threads = 1;
    for (size_t i = 0; i < count && status == TETRO_OK; i++) {
        workers[i].run = run;
        status = tetro_solver_new(&solver, &workers[i].solver);
    }
    if (status == TETRO_OK) {
        work_on_threads(workers, count);
    }
    for (size_t i = 0; i < count; i++) {
        tetro_solver_free(workers[i].solver);
    }
    free(workers);
    return status;
}

/* ---- The run ---- */

/* Says why the run could not begin, unless it returns EXIT_OK. */
static ExitCode run_all(Run *run) {
    const Options *const options = run->options;
    Output *const output = run->turns.output;
    tetro_options solver = options->solver;
    solver.flags |= run->task->solver_flags;
    if (!list_paths(options->paths, options->path_count, &run->list) ||
        !turns_expect(&run->turns, run->list.count)) {
        return complain_of_status(TETRO_NO_MEMORY);
    }
    tetro_status status = tetro_solver_new(&solver, &run->solver);
    if (status != TETRO_OK) {
        return complain_of_status(status);
    }
    const ExitCode clash = refuse_clashes(&run->list, options->output, run->task->answers);
    if (clash != EXIT_OK) {
        return clash;
    }
    if (!output_open(output, options->output)) {
        return EXIT_SYSTEM;
    }
    output->marks_records = true;
    run->turns.terminal = isatty(output->fd);
    if (!options->quiet && isatty(STDERR_FILENO)) {
        progress_start(output->fd, total_size(&run->list));
    }
    if (run->task->heading) {
        output_text(output, run->task->heading);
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
    Run run = {options, task, .turns = turns_new(&output, report_staged, &run)};
    const ExitCode starting = run_all(&run);
    const Totals *const totals = &run.turns.totals;
    if (task->passed && totals->files > 0 && output_flush(&output)) {
        say("%" PRIu64 " file%s: %" PRIu64 " %s, %" PRIu64 " failed", totals->files,
            plural(totals->files), totals->files - totals->failed_files, task->passed,
            totals->failed_files);
    }
    const bool ran_to_the_end = starting == EXIT_OK && !totals->stopped;
    if (ran_to_the_end && totals->untrusted && output.path && !output.file.direct) {
        say("%s: not written, since some of the answers cannot be trusted",
            describe_path(output.path).text);
    }
    progress_hide();
    const ExitCode closing = output_close(&output, ran_to_the_end && !totals->untrusted);
    if (options->stats && totals->files > 0) {
        print_stats(totals, MAX(seconds_now() - start_time, 1e-9), tetro_solver_isa(run.solver));
    }
    turns_free(&run.turns);
    tetro_solver_free(run.solver);
    path_list_free(&run.list);
    return MAX(MAX(starting, totals->exit_code), closing);
}
