/* Lists the rows of a run, and times each of them once a round until the time is up. */
#include "tool/bench/measure.h"

#include "lib/core/clock.h"
#include "lib/core/platform.h"
#include "tool/bench/machine.h"
#include "tool/jobs/job.h"

#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#ifdef __clang__
#define COMPILER "clang " __clang_version__
#else
#define COMPILER "gcc " __VERSION__
#endif

/* With fewer rounds, a median and quartiles would mean nothing. */
enum { LEAST_ROUNDS = 3 };

/* Saved runs are matched by name and shape, so what each of these measures must never change. */
static const Work built_in_works[] = {
    {"memory", BYTES_PER_SECOND, READ_TEXT, LARGE_GRIDS},
    {"kernel", CELLS_PER_SECOND, SOLVE_GRIDS, LARGE_GRIDS},
    {"kernel", CELLS_PER_SECOND, SOLVE_GRIDS, TINY_GRIDS},
    {"scanner", BYTES_PER_SECOND, SCAN_TEXT, LARGE_GRIDS},
    {"scanner", BYTES_PER_SECOND, SCAN_TEXT, TINY_GRIDS},
    {"both", BYTES_PER_SECOND, SOLVE_TEXT, LARGE_GRIDS},
    {"both", BYTES_PER_SECOND, SOLVE_TEXT, TINY_GRIDS},
    {"signed", BYTES_PER_SECOND, SOLVE_TEXT, SIGNED_GRIDS},
    {"long", BYTES_PER_SECOND, SOLVE_TEXT, LONG_GRIDS},
    {"mixed", BYTES_PER_SECOND, SOLVE_TEXT, MIXED_GRIDS},
    {"stack", CELLS_PER_SECOND, SOLVE_STACK, TINY_GRIDS},
    {"call", SECONDS_PER_GRID, SOLVE_EACH, TINY_GRIDS},
};

/* The user's own files take the place of the large grids. */
static const Work file_work = {"files", BYTES_PER_SECOND, SOLVE_TEXT, LARGE_GRIDS};

/* ---- Planning ---- */

/* Most work is timed on one thread, on two, and on `most`. The work that the chart plots against
 * threads is also timed on every power of two in between. */
static void add_rows(BenchRun *run, const Work *work, tetro_isa isa, uint32_t most) {
    const bool is_plotted =
        work->workload == LARGE_GRIDS && (work->method == SOLVE_TEXT || work->method == READ_TEXT);
    const uint32_t side = work == &file_work ? 0 : workload_side(work->workload);
    Row row = {
        .rows = side, .cols = side, .is_default = isa == tetro_solver_isa(NULL), .plan = work};
    snprintf(row.work, sizeof row.work, "%s", work->name);
    snprintf(row.unit, sizeof row.unit, "%s", work->unit);
    snprintf(row.isa, sizeof row.isa, "%s", isa == TETRO_ISA_AUTO ? NO_ISA : tetro_isa_name(isa));
    for (row.threads = 1; row.threads <= (work->method == SOLVE_EACH ? 1 : most); row.threads++) {
        const bool is_power_of_two = (row.threads & (row.threads - 1)) == 0;
        if (row.threads <= 2 || row.threads == most || (is_plotted && is_power_of_two)) {
            run->rows[run->count++] = row;
        }
    }
}

static void add_work(BenchRun *run, const Work *work, const tetro_options *asked) {
    const uint32_t threads = MIN(asked->threads, run->cpus);
    if (work->method == READ_TEXT) {
        add_rows(run, work, TETRO_ISA_AUTO, threads);
        return;
    }
    for (tetro_isa isa = TETRO_ISA_SCALAR; tetro_isa_name(isa); isa++) {
        if (asked->isa == TETRO_ISA_AUTO ? tetro_isa_available(isa) : asked->isa == (int32_t)isa) {
            add_rows(run, work, isa, threads);
        }
    }
}

void plan_run(BenchRun *run, const Options *options) {
    struct utsname system;
    snprintf(run->arch, sizeof run->arch, "%.*s", WORD_CAPACITY - 1,
             uname(&system) == 0 ? system.machine : "unknown");
    snprintf(run->version, sizeof run->version, "%s", tetro_version());
    snprintf(run->compiler, sizeof run->compiler, "%s", COMPILER);
    snprintf(run->cpu, sizeof run->cpu, "%.*s", NAME_CAPACITY - 1, system_cpu_name(run->arch).text);
    const uint32_t cpus = platform_cpu_count();
    const uint32_t quota = cpu_quota("");
    run->cpus = MIN(MIN(cpus, quota), MOST_THREADS);
    run->emulated = is_emulated();
    run->marks_default = true;
    if (options->path_count > 0) {
        snprintf(run->path, sizeof run->path, "%s", options->paths[0]);
        add_work(run, &file_work, &options->solver);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(built_in_works); i++) {
        add_work(run, &built_in_works[i], &options->solver);
    }
}

/* ---- The user's files, taken as `tetro solve` takes them, but with no answer printed ---- */

/* One pass over the files. It is global because a Task carries no context, and atomic because its
 * jobs run at once. */
static struct {
    bool is_first;
    _Atomic uint64_t files;
    _Atomic uint64_t bytes;
    _Atomic uint64_t digest; /* of the files' sizes and sums */
} pass;

typedef struct {
    Job *job;
    uint64_t digest;
} FileDigest;

static int take_event(void *context, const tetro_event *event) {
    const uint64_t odd_multiplier = 0x9E3779B97F4A7C15;
    FileDigest *const file = context;
    if (event->kind == TETRO_EVENT_RESULT) {
        file->digest = (file->digest + (uint64_t)event->result.sum + 1) * odd_multiplier;
    }
    if (pass.is_first) {
        job_observe(file->job, event);
    }
    return 0;
}

static void solve_file(Job *job) {
    FileDigest file = {job, job->file.size};
    const Failure failure = input_solve(&job->file, job->solver, take_event, &file);
    if (has_failed(&failure)) {
        job_complain(job, &failure);
        job->totals.stopped = true;
    }
    pass.files++;
    pass.bytes += job->file.size;
    pass.digest += file.digest;
}

/* Only the first pass prints notes and warnings. */
static ExitCode run_pass(Options options, tetro_options solver, bool is_first) {
    pass.is_first = is_first;
    pass.files = pass.bytes = pass.digest = 0;
    options.solver = solver;
    options.output = NULL;
    options.quiet |= !is_first;
    return run_files(&options, &(Task){.work = solve_file});
}

static bool is_stream(const char *path) {
    struct stat status;
    return strcmp(path, "-") == 0 ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

/* Solves the files once with scalar code, to get the digest that every timed pass must match. */
static ExitCode survey_files(BenchRun *run, const Options *options) {
    for (size_t i = 0; i < options->path_count; i++) {
        if (is_stream(options->paths[i])) {
            say("%s: bench reads its input many times, so it needs a regular file by name",
                describe_path(options->paths[i]).text);
            return EXIT_USAGE;
        }
    }
    tetro_options scalar = options->solver;
    scalar.isa = TETRO_ISA_SCALAR;
    const ExitCode exit_code = run_pass(*options, scalar, true);
    run->files = pass.files;
    run->bytes = pass.bytes;
    return exit_code;
}

static ExitCode time_files(const Options *options, tetro_options solver, double *bytes_per_second) {
    /* One pass over a small file is too short for a steady figure. */
    const double least_seconds = 0.005;
    const uint64_t expected = pass.digest; /* every pass so far has matched the first */
    const double start = seconds_now();
    for (uint64_t passes = 1;; passes++) {
        const ExitCode exit_code = run_pass(*options, solver, false);
        if (exit_code != EXIT_OK) {
            return exit_code;
        }
        if (pass.digest != expected) {
            say("the answers with %s differ from the first pass's; unless a file changed, please "
                "report this",
                tetro_isa_name((tetro_isa)solver.isa));
            return EXIT_SYSTEM;
        }
        const double elapsed = seconds_now() - start;
        if (elapsed >= least_seconds) {
            *bytes_per_second = (double)(passes * pass.bytes) / elapsed;
            return EXIT_OK;
        }
    }
}

/* ---- Measuring ---- */

typedef struct {
    BenchRun *run;
    const Options *options;
    Workloads *workloads;             /* the built-in grids, if there are no files */
    tetro_solver *solvers[MOST_ROWS]; /* each row of built-in work makes its own while warming up */
    Buffer samples[MOST_ROWS];        /* for each row, a double from each round */
} Measuring;

static ExitCode time_row(Measuring *measuring, size_t index, bool warming_up, double *figure) {
    const Row *const row = &measuring->run->rows[index];
    tetro_options options = measuring->options->solver;
    options.threads = row->threads;
    options.isa = (int32_t)isa_named(row->isa);
    if (row->plan == &file_work) {
        return time_files(measuring->options, options, figure);
    }
    tetro_solver **const solver = &measuring->solvers[index];
    tetro_status status = *solver ? TETRO_OK : tetro_solver_new(&options, solver);
    if (status == TETRO_OK) {
        status = run_trial(measuring->workloads, row->plan, *solver, warming_up, figure);
    }
    if (status == TETRO_BAD_DATA) {
        say("%s with %s disagrees with the reference; please report this", row->work, row->isa);
        return EXIT_BAD_DATA;
    }
    return status == TETRO_OK ? EXIT_OK : complain_of_status(status);
}

/* Times every row once, so that a spell of load on the machine slows them all alike. */
static ExitCode run_round(Measuring *measuring, bool warming_up) {
    const size_t round = measuring->run->rounds;
    ExitCode exit_code = EXIT_OK;
    for (size_t i = 0; i < measuring->run->count && exit_code == EXIT_OK; i++) {
        Buffer *const samples = &measuring->samples[i];
        exit_code = buffer_reserve(samples, (round + 1) * sizeof(double))
                        ? time_row(measuring, i, warming_up, (double *)samples->data + round)
                        : complain_of_status(TETRO_NO_MEMORY);
    }
    measuring->run->rounds += !warming_up;
    return exit_code;
}

/* Makes that share of the built-in grids, and runs a round on them that does not count. */
static ExitCode warm_up(Measuring *measuring, double share) {
    workloads_free(measuring->workloads);
    measuring->workloads = workloads_new(share);
    return measuring->workloads ? run_round(measuring, true) : complain_of_status(TETRO_NO_MEMORY);
}

/* A real CPU always gets all the grids, since fewer would fit in its caches and flatter it. An
 * emulator is too slow for caches to matter, so it gets as many as there is time for. */
static ExitCode prepare_grids(Measuring *measuring, double deadline) {
    if (!measuring->run->emulated) {
        return warm_up(measuring, 1);
    }
    const double least_share = 1.0 / 64; /* one large grid */
    const double start = seconds_now();
    const ExitCode exit_code = warm_up(measuring, least_share);
    const double end = seconds_now();
    /* The time left must hold a new warm-up and the rounds. Growing by less than twice would not
     * be worth that warm-up. */
    const double growth = (deadline - end) / (1 + LEAST_ROUNDS) / (end - start);
    return exit_code == EXIT_OK && growth >= 2 ? warm_up(measuring, MIN(least_share * growth, 1))
                                               : exit_code;
}

static int compare_samples(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double quartile(const double *sorted, size_t count, size_t quarters) {
    const size_t position = (count - 1) * quarters;
    return (sorted[position / 4] + sorted[(position + 3) / 4]) / 2;
}

static void summarise(Row *row, double *samples, size_t count) {
    qsort(samples, count, sizeof *samples, compare_samples);
    row->q1 = quartile(samples, count, 1);
    row->median = quartile(samples, count, 2);
    row->q3 = quartile(samples, count, 3);
}

/* Stops after the round that ends nearest to the deadline. */
static ExitCode run_rounds(Measuring *measuring, double start, double deadline) {
    for (;;) {
        const double round_start = seconds_now();
        const ExitCode exit_code = run_round(measuring, false);
        const double now = seconds_now();
        const double round = now - round_start;
        const uint32_t rounds = measuring->run->rounds;
        if (exit_code != EXIT_OK || (rounds >= LEAST_ROUNDS && now + round / 2 > deadline)) {
            return exit_code;
        }
        /* An overrun of less than a second is not worth a message. */
        const double earliest_end = now + round * (LEAST_ROUNDS - 1);
        if (rounds == 1 && earliest_end > deadline + 1 && !measuring->options->quiet) {
            say("it needs %d rounds, so it will take about %.1f seconds in all", LEAST_ROUNDS,
                earliest_end - start);
        }
    }
}

ExitCode measure_run(BenchRun *run, const Options *options) {
    const double start = seconds_now();
    const double deadline = start + options->seconds;
    Measuring measuring = {run, .options = options};
    ExitCode exit_code = options->path_count > 0 ? survey_files(run, options) : EXIT_OK;
    if (exit_code == EXIT_OK && !options->quiet) {
        say("measuring for about %g second%s%s", options->seconds, options->seconds == 1 ? "" : "s",
            run->emulated ? ", under an emulator" : "");
    }
    if (options->path_count == 0) {
        exit_code = prepare_grids(&measuring, deadline);
    }
    if (exit_code == EXIT_OK) {
        exit_code = run_rounds(&measuring, start, deadline);
    }
    for (size_t i = 0; i < run->count; i++) {
        if (exit_code == EXIT_OK) {
            summarise(&run->rows[i], measuring.samples[i].data, run->rounds);
        }
        tetro_solver_free(measuring.solvers[i]);
        buffer_free(&measuring.samples[i]);
    }
    workloads_free(measuring.workloads);
    return exit_code;
}
