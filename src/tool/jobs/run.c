/* Lists the files, shares them among threads, and prints the summaries at the end of the run. */
#include "tool/jobs/job.h"

#include "lib/core/clock.h"
#include "lib/core/thread.h"
#include "tool/io/words.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

typedef struct {
    const Options *options;
    const Task *task;
    PathList list;
    tetro_solver *solver; /* the solver that has all the threads */
    size_t threads;       /* how many that is, or 1 if files are not run side by side */
    size_t file_threads;  /* how many threads take files */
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

/* Whether the neighbouring files would keep three quarters of the threads busy while one thread
 * solves this one. Equal files start in groups, one for each thread, so the count begins with the
 * first of this file's group. It looks at most four groups ahead, since each file costs a stat. */
static bool neighbours_fill_threads(const Run *run, size_t index, uint64_t size) {
    const uint64_t enough = size * run->threads * 3 / 4;
    const size_t end = MIN(index + 4 * run->threads, run->list.count);
    uint64_t bytes = 0;
    for (size_t i = index - index % run->threads; i < end && bytes < enough; i++) {
        const Entry *const entry = entry_at(&run->list, i);
        if (i > index && entry->streams) {
            break;
        }
        struct stat status;
        if (!entry->streams && stat(entry->path, &status) == 0) {
            bytes += MIN((uint64_t)status.st_size, size);
        }
    }
    return bytes >= enough;
}

/* One file for each thread is fastest, unless that leaves threads idle, or the records of later
 * files do not fit in memory. A small file is done before more threads could help, and a huge one
 * would hold up the output for too long. A decompressor cannot keep even one thread busy. */
static bool wants_all_threads(const Run *run, const Job *job) {
    enum { SMALL_FILE = 4 << 20, HUGE_FILE = 128 << 20 };
    const uint64_t size = job->file.size;
    if (run->file_threads == 1 || size <= SMALL_FILE || input_decompressor(&job->file)) {
        return false;
    }
    return size > HUGE_FILE || run->order.overflowed || 4 * run->file_threads < 3 * run->threads ||
           !neighbours_fill_threads(run, job->ticket->index, size);
}

/* ---- Jobs ---- */

static Job job_for(const Run *run, Ticket *ticket) {
    const Entry *const entry = entry_at(&run->list, ticket->index);
    return (Job){.options = run->options,
                 .print_result = run->task->print_result,
                 .file = {.path = entry->path, .fd = -1},
                 .entry = entry,
                 .output = run->order.output,
                 .ticket = ticket};
}

static void open_entry(Job *job) {
    const Entry *const entry = job->entry;
    if (entry->streams) {
        output_flush(job->output); /* A FIFO's writer may wait for the earlier files' answers. */
    }
    if (entry->error) {
        job->file.failure = failure_of_entry(entry);
    } else {
        input_open(&job->file, entry->path, entry->named ? ANY_FILE : ONLY_REGULAR);
    }
    if (entry->streams && !job->options->quiet) {
        say_if_terminal(job->file.fd);
    }
}

static int print_in_order(void *context, const char *bytes, size_t size) {
    FileThread *const thread = context;
    const TextKind kind = thread->output.mid_record ? UNFINISHED_RECORDS : WHOLE_RECORDS;
    return ticket_print(&thread->ticket, kind, bytes, size);
}

static void run_job(FileThread *thread) {
    Run *const run = thread->run;
    Ticket *const ticket = &thread->ticket;
    Job job = job_for(run, ticket);
    bool going = !job.entry->streams || ticket_go_alone(ticket);
    if (going) {
        open_entry(&job);
        going = ticket->alone || !wants_all_threads(run, &job) || ticket_go_alone(ticket);
    }
    if (going) {
        job.output = ticket->is_head ? run->order.output : &thread->output;
        job.solver = ticket->alone || !thread->solver ? run->solver : thread->solver;
        job.file.run_stopped = &run->order.stopped;
        job.file.results = run->order.output;
        job.file.other_threads_busy = !ticket->alone && run->file_threads > 1;
        run->task->work(&job);
        job.totals.untrusted = job.file.untrusted;
        output_end_record(job.output);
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
    print_file_record(&job, staged->error ? "error" : run->task->passed, &failure);
    output_end_record(job.output);
    *totals = job.totals;
}

static void *take_files(void *argument) {
    FileThread *const thread = argument;
    output_open_sink(&thread->output, print_in_order, thread);
    thread->output.marks_records = true;
    while (order_claim(&thread->run->order, &thread->ticket)) {
        run_job(thread);
    }
    return NULL;
}

/* ---- Threads ---- */

/* Returns how many of the threads the limit on open files allows, after raising the soft limit if
 * need be. A thread has the most open while it starts a decompressor: the input, an old and a new
 * answer file, and both ends of two pipes. */
static size_t fit_open_file_limit(size_t threads) {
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

static tetro_status run_jobs(Run *run, tetro_options options) {
    const bool side_by_side = !run->task->serial && run->list.count > 1;
    run->threads = side_by_side ? tetro_solver_threads(run->solver) : 1;
    run->file_threads = fit_open_file_limit(MAX(MIN(run->threads, run->list.count), 1));
    const size_t count = run->file_threads;
    FileThread *const threads = malloc(count * sizeof *threads); /* too large to be worth zeroing */
    tetro_status status = threads ? TETRO_OK : TETRO_NO_MEMORY;
    options.threads = 1;
    size_t prepared = 0;
    for (; prepared < count && status == TETRO_OK; prepared++) {
        threads[prepared].run = run;
        threads[prepared].solver = NULL;
        status = count > 1 ? tetro_solver_new(&options, &threads[prepared].solver) : TETRO_OK;
    }
    if (status == TETRO_OK) {
        /* This thread is the first. If others cannot start, the run makes do with fewer. */
        size_t started = 1;
        while (started < count &&
               thread_start(&threads[started].id, take_files, &threads[started])) {
            started++;
        }
        take_files(&threads[0]);
        for (size_t i = 1; i < started; i++) {
            pthread_join(threads[i].id, NULL);
        }
    }
    for (size_t i = 0; i < prepared; i++) {
        tetro_solver_free(threads[i].solver);
    }
    free(threads);
    return status;
}

/* ---- The run ---- */

/* Returns EXIT_OK if the jobs were run, whatever became of them. */
static ExitCode run_all(Run *run) {
    const Options *const options = run->options;
    Output *const output = run->order.output;
    tetro_options solver = options->solver;
    solver.flags |= run->task->solver_flags;
    if (!list_paths(options->paths, options->path_count, &run->list) ||
        !order_start(&run->order, run->list.count)) {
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
    output_make_timely(output);
    /* A reference engine may spend minutes on one grid, and no file is committed meanwhile. */
    run->order.commit_delay = solver.engine == TETRO_ENGINE_SIMD ? 1 : 0;
    if (!options->quiet && isatty(STDERR_FILENO)) {
        progress_start(output->fd, total_size(&run->list));
    }
    if (run->task->heading) {
        output_text(output, run->task->heading);
        output_end_record(output);
    }
    status = run_jobs(run, solver);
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
    const Words files = words_of(", and so did %" PRIu64 " whole file%s", totals->failed_files,
                                 plural(totals->failed_files));
    const uint64_t grids = totals->grids + totals->failed_grids;
    say("%" PRIu64 " of %" PRIu64 " grid%s failed%s", totals->failed_grids, grids, plural(grids),
        totals->failed_files > 0 ? files.text : "");
}

ExitCode run_files(const Options *options, const Task *task) {
    const double start_time = seconds_now();
    decompressor_prepare();
    static Output output;
    output_open(&output, NULL); /* so that there is something to close if the run fails early */
    Run run = {options, task, .order = {&output, report_staged, .context = &run}};
    const ExitCode starting = run_all(&run);
    const Totals *const totals = &run.order.totals;
    if (output_flush(&output) && task->passed && totals->files > 0) {
        say("%" PRIu64 " file%s: %" PRIu64 " %s, %" PRIu64 " failed%s", totals->files,
            plural(totals->files), totals->files - totals->failed_files, task->passed,
            totals->failed_files, describe_other_files(&run.list).text);
    }
    const bool ran_to_the_end = starting == EXIT_OK && !totals->stopped;
    if (ran_to_the_end && totals->untrusted && !output.direct) {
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
