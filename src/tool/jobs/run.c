#include "tool/jobs/run.h"

#include "lib/core/clock.h"
#include "lib/core/thread.h"
#include "tool/io/flusher.h"
#include "tool/io/progress.h"

#include <inttypes.h>
#include <stdio.h>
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
    size_t file_threads;  /* that take a file each */
    Order order;
} Run;

typedef struct {
    Run *run;
    tetro_solver *solver; /* with one thread; null if no other thread takes files */
    pthread_t id;
    Ticket ticket; /* of its current job */
    Output output; /* for the records of a job that is not the head */
} FileThread;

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
 * file, or the records of later files are too many to keep in memory. A decompressor is
 * slower than the one thread that reads from it. */
static bool wants_all_threads(const Run *run, const Job *job) {
    enum { SMALL_FILE = 4 << 20, HUGE_FILE = 128 << 20 };
    const uint64_t size = job->file.size;
    if (run->file_threads == 1 || size <= SMALL_FILE || input_is_compressed(&job->file)) {
        return false;
    }
    return size > HUGE_FILE || run->order.overflowed || 4 * run->file_threads < 3 * run->threads ||
           !has_company(run, job->ticket->index, size);
}

/* ---- Jobs ---- */

static Job job_for(const Run *run, Ticket *ticket) {
    const Entry *const entry = entry_at(&run->list, ticket->index);
    return (Job){.options = run->options,
                 .file = {.path = entry->path, .fd = -1},
                 .entry = entry,
                 .output = run->order.output,
                 .ticket = ticket};
}

static void open_entry(Job *job) {
    const Entry *const entry = job->entry;
    InputFile *const file = &job->file;
    if (entry->error) {
        file->failure = failure_of_entry(entry);
    } else {
        /* A stream is opened only by the head, so it may use the run's output. */
        input_open(file, entry->path, entry->named ? ANY_FILE : ONLY_REGULAR,
                   entry->streams ? job->output : NULL);
    }
    if (entry->streams && !job->options->quiet) {
        say_if_terminal(file->fd);
    }
}

static int print_in_order(void *context, const char *bytes, size_t size) {
    FileThread *const thread = context;
    return ticket_print(&thread->ticket, bytes, size, !thread->output.mid_record);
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

static void run_job(FileThread *thread) {
    Run *const run = thread->run;
    Ticket *const ticket = &thread->ticket;
    Job job = job_for(run, ticket);
    bool going = !job.entry->streams || ticket_go_alone(ticket);
    if (going) {
        open_entry(&job);
    }
    if (going && !ticket->alone && wants_all_threads(run, &job)) {
        going = ticket_go_alone(ticket);
    }
    if (going) {
        job.output = ticket->is_head ? run->order.output : &thread->output;
        job.solver = ticket->alone || !thread->solver ? run->solver : thread->solver;
        job.file.run_stopped = &run->order.stopped;
        job.file.results = run->order.output;
        job.file.other_threads_busy = !ticket->alone && run->file_threads > 1;
        do_task(run->task, &job);
        output_flush(&thread->output);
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
    FileThread *const thread = argument;
    while (order_claim(&thread->run->order, &thread->ticket)) {
        run_job(thread);
    }
    return NULL;
}

/* ---- Threads ---- */

/* Returns how many of the threads can have their files open, after raising the soft limit if that
 * is in the way. The most are open while a decompressor starts. */
static size_t find_descriptors(size_t threads) {
    enum { FOR_A_THREAD = 7, FOR_THE_REST = 12 };
    const rlim_t needed = (rlim_t)threads * FOR_A_THREAD + FOR_THE_REST;
    struct rlimit limit;
    if (threads == 1 || getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= needed) {
        return threads;
    }
    const struct rlimit raised = {MIN(needed, limit.rlim_max), limit.rlim_max};
    const rlim_t allowed =
        setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
    return (size_t)(MAX(allowed, FOR_THE_REST + FOR_A_THREAD) - FOR_THE_REST) / FOR_A_THREAD;
}

/* A thread that cannot start is done without. */
static void work_on_threads(FileThread *threads, size_t count) {
    size_t started = 1;
    while (started < count && thread_start(&threads[started].id, work, &threads[started])) {
        started++;
    }
    work(&threads[0]);
    for (size_t i = 1; i < started; i++) {
        pthread_join(threads[i].id, NULL);
    }
}

/* The only thread needs no solver of its own, and its jobs seldom have to keep their records. */
static tetro_status prepare_thread(FileThread *thread, Run *run, tetro_options options) {
    thread->run = run;
    output_open_sink(&thread->output, print_in_order, thread);
    thread->output.marks_records = true;
    options.threads = 1;
    if (run->file_threads == 1) {
        return TETRO_OK;
    }
    return output_enlarge(&thread->output) ? tetro_solver_new(&options, &thread->solver)
                                           : TETRO_NO_MEMORY;
}

static tetro_status run_jobs(Run *run, tetro_options options) {
    const bool spreads = !run->task->serial && run->list.count > 1;
    run->threads = spreads ? tetro_solver_threads(run->solver) : 1;
    run->file_threads = find_descriptors(MAX(MIN(run->threads, run->list.count), 1));
    FileThread *const threads = calloc(run->file_threads, sizeof *threads);
    tetro_status status = threads ? TETRO_OK : TETRO_NO_MEMORY;
    size_t count = 0;
    while (count < run->file_threads && status == TETRO_OK) {
        status = prepare_thread(&threads[count++], run, options);
    }
    if (status == TETRO_OK) {
        work_on_threads(threads, count);
    }
    for (size_t i = 0; i < count; i++) {
        output_finish(&threads[i].output, false);
        tetro_solver_free(threads[i].solver);
    }
    free(threads);
    return status;
}

/* ---- The run ---- */

/* Says why the run could not begin, unless it returns EXIT_OK. */
static ExitCode run_all(Run *run) {
    const Options *const options = run->options;
    Output *const output = run->order.output;
    tetro_options solver = options->solver;
    solver.flags |= run->task->solver_flags;
    if (!list_paths(options->paths, options->path_count, &run->list) ||
        !order_expect(&run->order, run->list.count)) {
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
    run->order.terminal = isatty(output->fd);
    flusher_attach(output, run->order.terminal);
    if (!options->quiet && isatty(STDERR_FILENO)) {
        progress_start(output->fd, total_size(&run->list));
    }
    if (run->task->heading) {
        output_text(output, run->task->heading);
        output_end_record(output);
    }
    status = run_jobs(run, solver);
    flusher_detach();
    return status == TETRO_OK ? EXIT_OK : complain_of_status(status);
}

static void print_stats(const Totals *totals, double seconds, tetro_isa isa) {
    say("%" PRIu64 " grid%s, %" PRIu64 " cells, %" PRIu64 " bytes in %.3f s: %.1f MB/s, "
        "%.1f million cells/s (%s)",
        totals->grids, plural(totals->grids), totals->cells, totals->bytes, seconds,
        (double)totals->bytes / seconds / 1e6, (double)totals->cells / seconds / 1e6,
        tetro_isa_name(isa));
}

static void print_failures(const Totals *totals) {
    char files[64] = "";
    if (totals->failed_files > 0) {
        snprintf(files, sizeof files, ", and so did %" PRIu64 " whole file%s", totals->failed_files,
                 plural(totals->failed_files));
    }
    const uint64_t grids = totals->grids + totals->failed_grids;
    say("%" PRIu64 " of %" PRIu64 " grid%s failed%s", totals->failed_grids, grids, plural(grids),
        files);
}

ExitCode run_files(const Options *options, const Task *task) {
    const double start_time = seconds_now();
    Output output;
    output_open(&output, NULL);
    Run run = {options, task,
               .order = order_new(&output, (Committer){staged_commit, report_staged, &run})};
    const ExitCode starting = run_all(&run);
    const Totals *const totals = &run.order.totals;
    if (task->passed && totals->files > 0 && output_flush(&output)) {
        say("%" PRIu64 " file%s: %" PRIu64 " %s, %" PRIu64 " failed%s", totals->files,
            plural(totals->files), totals->files - totals->failed_files, task->passed,
            totals->failed_files, describe_other_files(&run.list).text);
    }
    const bool ran_to_the_end = starting == EXIT_OK && !totals->stopped;
    if (ran_to_the_end && totals->untrusted && output.path && !output.file.direct) {
        say("%s: not written, since some of the answers cannot be trusted",
            describe_path(output.path).text);
    }
    progress_hide();
    const ExitCode closing = output_close(&output, ran_to_the_end && !totals->untrusted);
    if (options->keep_going && totals->failed_grids > 0 && ran_to_the_end) {
        print_failures(totals);
    }
    if (options->stats && totals->files > 0) {
        print_stats(totals, MAX(seconds_now() - start_time, 1e-9), tetro_solver_isa(run.solver));
    }
    order_free(&run.order);
    tetro_solver_free(run.solver);
    path_list_free(&run.list);
    return MAX(MAX(starting, totals->exit_code), closing);
}
