/* Lists the rows of a run, and times each of them once a round until the time is up. */
#include "tool/bench/rounds.h"

#include "lib/core/clock.h"
#include "tool/bench/machine.h"
#include "tool/bench/trials.h"
#include "tool/jobs/run.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#ifdef __clang__
#define COMPILER "clang " __clang_version__
#else
#define COMPILER "gcc " __VERSION__
#endif

/* With fewer rounds, a median and quartiles would mean nothing. */
enum { LEAST_ROUNDS = 3 };

typedef struct {
    const char *name;
    Method method;
    WorkloadId workload;
} Work;

/* Saved runs are matched by name and shape, so what each of these measures must never change. */
static const Work built_in_works[] = {
    {"memory", READ_TEXT, LARGE_GRIDS},  {"kernel", SOLVE_GRIDS, LARGE_GRIDS},
    {"kernel", SOLVE_GRIDS, TINY_GRIDS}, {"scanner", SCAN_TEXT, LARGE_GRIDS},
    {"scanner", SCAN_TEXT, TINY_GRIDS},  {"both", SOLVE_TEXT, LARGE_GRIDS},
    {"both", SOLVE_TEXT, TINY_GRIDS},    {"signed", SOLVE_TEXT, SIGNED_GRIDS},
    {"long", SOLVE_TEXT, LONG_GRIDS},    {"mixed", SOLVE_TEXT, MIXED_GRIDS},
    {"stack", SOLVE_STACK, TINY_GRIDS},  {"call", SOLVE_EACH, TINY_GRIDS},
};

/* The user's own files take the place of the large grids. */
static const Work file_work = {"files", SOLVE_TEXT, LARGE_GRIDS};

/* ---- Planning ---- */

static Row row_for(const Work *work, tetro_isa isa) {
    const uint32_t side = work == &file_work ? 0 : workload_side(work->workload);
    Row row = {.rows = side, .cols = side, .is_default = isa == tetro_solver_isa(NULL)};
    snprintf(row.work, sizeof row.work, "%s", work->name);
    snprintf(row.unit, sizeof row.unit, "%s", unit_of(work->method));
    snprintf(row.isa, sizeof row.isa, "%s", isa == TETRO_ISA_AUTO ? NO_ISA : tetro_isa_name(isa));
    return row;
}

/* Most work is timed on one thread, on two, and on `most`. The work that the chart plots against
 * threads is also timed on every power of two in between. */
static bool add_thread_counts(BenchRun *run, const Work *work, tetro_isa isa, uint32_t most) {
    const bool is_plotted =
        work->workload == LARGE_GRIDS && (work->method == SOLVE_TEXT || work->method == READ_TEXT);
    Row row = row_for(work, isa);
    most = work->method == SOLVE_EACH ? 1 : most;
    for (row.threads = 1; row.threads < most; row.threads *= 2) {
        if ((is_plotted || row.threads <= 2) && !add_row(run, &row)) {
            return false;
        }
    }
    row.threads = most;
    return add_row(run, &row);
}

static bool add_work(BenchRun *run, const Work *work, int32_t asked_isa, uint32_t most_threads) {
    if (work->method == READ_TEXT) {
        return add_thread_counts(run, work, TETRO_ISA_AUTO, most_threads);
    }
    for (tetro_isa isa = TETRO_ISA_SCALAR; tetro_isa_name(isa); isa++) {
        const bool wanted = tetro_isa_available(isa) && (!asked_isa || asked_isa == (int32_t)isa);
        if (wanted && !add_thread_counts(run, work, isa, most_threads)) {
            return false;
        }
    }
    return true;
}

static tetro_status describe_machine(BenchRun *run) {
    struct utsname system;
    snprintf(run->arch, sizeof run->arch, "%.*s", WORD_CAPACITY - 1,
             uname(&system) == 0 ? system.machine : "unknown");
    snprintf(run->version, sizeof run->version, "%s", tetro_version());
    snprintf(run->compiler, sizeof run->compiler, "%s", COMPILER);
    snprintf(run->cpu, sizeof run->cpu, "%s", system_cpu_name(run->arch).text);
    run->emulated = is_emulated();
    run->marks_default = true;
    tetro_solver *solver = NULL;
    const tetro_status status =
        tetro_solver_new(&(tetro_options){.threads = TETRO_ALL_CPUS}, &solver);
    run->cpus = tetro_solver_threads(solver);
    tetro_solver_free(solver);
    return status;
}

ExitCode plan_run(BenchRun *run, const Options *options) {
    const bool of_files = options->path_count > 0;
    tetro_status status = describe_machine(run);
    const uint32_t threads = MIN(options->solver.threads, run->cpus);
    snprintf(run->path, sizeof run->path, "%s", of_files ? options->paths[0] : "");
    const Work *const works = of_files ? &file_work : built_in_works;
    const size_t count = of_files ? 1 : COUNT_OF(built_in_works);
    for (size_t i = 0; i < count && status == TETRO_OK; i++) {
        status = add_work(run, &works[i], options->solver.isa, threads) ? status : TETRO_NO_MEMORY;
    }
    return status == TETRO_OK ? EXIT_OK : complain_of_status(status);
}

/* ---- The user's files, taken as `tetro solve` takes them, but with no answer printed ---- */

typedef struct {
    uint64_t files;
    uint64_t bytes;
    uint64_t digest; /* of the sums */
} Tally;

/* These are global because a Task carries no context, and atomic because its jobs run at once. */
static _Atomic uint64_t pass_files;
static _Atomic uint64_t pass_bytes;
static _Atomic uint64_t pass_digest;

typedef struct {
    Job *job;
    bool first_pass;
    uint64_t digest;
} FilePass;

static int take_event(void *context, const tetro_event *event) {
    const uint64_t odd_multiplier = 0x9E3779B97F4A7C15;
    FilePass *const pass = context;
    if (event->kind == TETRO_EVENT_RESULT) {
        pass->digest = (pass->digest + (uint64_t)event->result.sum + 1) * odd_multiplier;
    }
    if (pass->first_pass) {
        job_observe(pass->job, event);
    }
    return 0;
}

static void solve_file(Job *job, bool first_pass) {
    FilePass pass = {job, first_pass, 0};
    const Failure failure = has_failed(&job->file.failure)
                                ? job->file.failure
                                : input_solve(&job->file, job->solver, take_event, &pass);
    if (has_failed(&failure)) {
        job_complain(job, &failure);
        job->totals.stopped = true;
    }
    pass_files++;
    pass_bytes += job->file.size;
    pass_digest += pass.digest;
}

static void solve_first(Job *job) {
    solve_file(job, true);
}

static void solve_again(Job *job) {
    solve_file(job, false);
}

static ExitCode run_pass(Options options, void (*work)(Job *job), Tally *tally) {
    pass_files = pass_bytes = pass_digest = 0;
    options.output = NULL;
    const ExitCode exit_code = run_files(&options, &(Task){.work = work});
    *tally = (Tally){pass_files, pass_bytes, pass_digest};
    return exit_code;
}

static bool is_stream(const char *path) {
    struct stat status;
    return strcmp(path, "-") == 0 ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

/* Solves the files once with scalar code, to get the tally that every timed pass must match. Only
 * this pass prints notes and warnings. */
static ExitCode survey_files(const Options *options, Tally *tally) {
    for (size_t i = 0; i < options->path_count; i++) {
        if (is_stream(options->paths[i])) {
            say("%s: bench reads its input many times, so it needs a regular file by name",
                describe_path(options->paths[i]).text);
            return EXIT_USAGE;
        }
    }
    Options plain = *options;
    plain.solver.isa = TETRO_ISA_SCALAR;
    return run_pass(plain, solve_first, tally);
}

static ExitCode time_files(const Options *options, const tetro_options *solver,
                           const Tally *expected, double *bytes_per_second) {
    /* One pass over a small file is too short for a steady figure. */
    const double least_seconds = 0.005;
    Options timed = *options;
    timed.solver = *solver;
    timed.quiet = true;
    const double start = seconds_now();
    for (uint64_t passes = 1;; passes++) {
        Tally tally;
        const ExitCode exit_code = run_pass(timed, solve_again, &tally);
        if (exit_code != EXIT_OK) {
            return exit_code;
        }
        if (memcmp(&tally, expected, sizeof tally) != 0) {
            say("the answers with %s differ from the first pass's; unless a file changed, please "
                "report this",
                tetro_isa_name((tetro_isa)solver->isa));
            return EXIT_SYSTEM;
        }
        const double elapsed = seconds_now() - start;
        if (elapsed >= least_seconds) {
            *bytes_per_second = (double)(passes * expected->bytes) / elapsed;
            return EXIT_OK;
        }
    }
}

/* ---- Measuring ---- */

/* How one row is measured. */
typedef struct {
    const Work *work;
    tetro_options options;
    tetro_solver *solver;
    Buffer samples; /* a double for each round, in the row's unit */
} Case;

typedef struct {
    BenchRun *run;
    const Options *options;
    Case *cases;          /* one for each row */
    Tally tally;          /* of the user's files, if there are any */
    Workloads *workloads; /* the built-in grids, if there are no files */
} Measuring;

static Case case_for(const Row *row, const Options *options) {
    Case made = {&file_work, .options = options->solver};
    for (const Work *work = built_in_works; work < built_in_works + COUNT_OF(built_in_works);
         work++) {
        if (strcmp(work->name, row->work) == 0 && workload_side(work->workload) == row->rows) {
            made.work = work;
        }
    }
    made.options.threads = row->threads;
    for (tetro_isa isa = TETRO_ISA_SCALAR; tetro_isa_name(isa); isa++) {
        if (strcmp(tetro_isa_name(isa), row->isa) == 0) {
            made.options.isa = (int32_t)isa;
        }
    }
    return made;
}

static ExitCode run_case(const Measuring *measuring, const Case *measured, bool warming_up,
                         double *figure) {
    const Work *const work = measured->work;
    if (work == &file_work) {
        return time_files(measuring->options, &measured->options, &measuring->tally, figure);
    }
    const Trial trial =
        run_trial(measuring->workloads, work->workload, work->method, measured->solver, warming_up);
    if (trial.status != TETRO_OK) {
        return complain_of_status(trial.status);
    }
    if (!trial.right) {
        say("%s with %s disagrees with the reference; please report this", work->name,
            tetro_isa_name(tetro_solver_isa(measured->solver)));
        return EXIT_BAD_DATA;
    }
    *figure = trial.figure;
    return EXIT_OK;
}

/* Runs every case once, so that a spell of load on the machine slows them all alike. */
static ExitCode run_round(const Measuring *measuring, bool warming_up) {
    const size_t round = measuring->run->rounds;
    ExitCode exit_code = EXIT_OK;
    for (size_t i = 0; i < measuring->run->count && exit_code == EXIT_OK; i++) {
        Case *const measured = &measuring->cases[i];
        if (!buffer_reserve(&measured->samples, (round + 1) * sizeof(double))) {
            return complain_of_status(TETRO_NO_MEMORY);
        }
        double *const samples = measured->samples.data;
        exit_code = run_case(measuring, measured, warming_up, &samples[round]);
    }
    measuring->run->rounds += !warming_up;
    return exit_code;
}

/* Makes that share of the built-in grids, and runs a round on them that does not count. */
static ExitCode warm_up(Measuring *measuring, double share) {
    workloads_free(measuring->workloads);
    measuring->workloads = workloads_new(measuring->run->cpus, share);
    return measuring->workloads ? run_round(measuring, true) : complain_of_status(TETRO_NO_MEMORY);
}

/* A real CPU always gets all the grids, since fewer would fit in its caches and flatter it. An
 * emulator is too slow for caches to matter, so it gets as many as there is time for. */
static ExitCode prepare_grids(Measuring *measuring, double deadline) {
    for (size_t i = 0; i < measuring->run->count; i++) {
        Case *const measured = &measuring->cases[i];
        const tetro_status status = tetro_solver_new(&measured->options, &measured->solver);
        if (status != TETRO_OK) {
            return complain_of_status(status);
        }
    }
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
static ExitCode run_rounds(const Measuring *measuring, double start, double deadline) {
    for (;;) {
        const double round_start = seconds_now();
        const ExitCode exit_code = run_round(measuring, false);
        const double now = seconds_now();
        const double round = now - round_start;
        const uint32_t rounds = measuring->run->rounds;
        if (exit_code != EXIT_OK || (rounds >= LEAST_ROUNDS && now + round / 2 > deadline)) {
            return exit_code;
        }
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
    Measuring measuring = {run, options, .cases = calloc(run->count, sizeof(Case))};
    if (!measuring.cases) {
        return complain_of_status(TETRO_NO_MEMORY);
    }
    for (size_t i = 0; i < run->count; i++) {
        measuring.cases[i] = case_for(row_at(run, i), options);
    }
    ExitCode exit_code =
        options->path_count > 0 ? survey_files(options, &measuring.tally) : EXIT_OK;
    run->files = measuring.tally.files;
    run->bytes = measuring.tally.bytes;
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
            summarise(row_at(run, i), measuring.cases[i].samples.data, run->rounds);
        }
        tetro_solver_free(measuring.cases[i].solver);
        buffer_free(&measuring.cases[i].samples);
    }
    workloads_free(measuring.workloads);
    free(measuring.cases);
    return exit_code;
}
