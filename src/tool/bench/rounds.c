#include "tool/bench/rounds.h"

#include "lib/core/clock.h"
#include "tool/bench/cpu_name.h"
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

enum { LEAST_ROUNDS = 3 };

typedef struct {
    const char *name;
    Method method;
    WorkloadId workload;
} Work;

/* Saved runs are matched by name and shape, so a pair of those must keep its meaning for good. */
static const Work built_in_works[] = {
    {"memory", READ_TEXT, LARGE_GRIDS},  {"kernel", SOLVE_GRIDS, LARGE_GRIDS},
    {"kernel", SOLVE_GRIDS, TINY_GRIDS}, {"scanner", SCAN_TEXT, LARGE_GRIDS},
    {"scanner", SCAN_TEXT, TINY_GRIDS},  {"both", SOLVE_TEXT, LARGE_GRIDS},
    {"both", SOLVE_TEXT, TINY_GRIDS},    {"signed", SOLVE_TEXT, SIGNED_GRIDS},
    {"long", SOLVE_TEXT, LONG_GRIDS},    {"mixed", SOLVE_TEXT, MIXED_GRIDS},
    {"stack", SOLVE_STACK, TINY_GRIDS},  {"call", SOLVE_EACH, TINY_GRIDS},
};

static const Work file_work = {.name = "files", .method = SOLVE_TEXT};

/* How one row is measured. */
typedef struct {
    const Work *work;
    tetro_options options;
    tetro_solver *solver;
    Buffer samples; /* a double for each round, in the work's unit */
} Case;

static Case *case_at(const Plan *plan, size_t index) {
    return (Case *)plan->cases.data + index;
}

/* ---- Planning ---- */

static tetro_status count_threads(uint32_t asked, uint32_t *threads) {
    tetro_solver *solver = NULL;
    const tetro_status status = tetro_solver_new(&(tetro_options){.threads = asked}, &solver);
    *threads = tetro_solver_threads(solver);
    tetro_solver_free(solver);
    return status;
}

static Row row_for(const Work *work, tetro_isa isa) {
    const uint32_t side = work == &file_work ? 0 : workload_side(work->workload);
    Row row = {.rows = side, .cols = side, .is_default = isa == tetro_solver_isa(NULL)};
    snprintf(row.work, sizeof row.work, "%s", work->name);
    snprintf(row.unit, sizeof row.unit, "%s", unit_of(work->method));
    snprintf(row.isa, sizeof row.isa, "%s", isa == TETRO_ISA_AUTO ? NO_ISA : tetro_isa_name(isa));
    return row;
}

static bool add_case(Plan *plan, const Work *work, const tetro_options *options, Row row) {
    if (!buffer_reserve(&plan->cases, (plan->figures.count + 1) * sizeof(Case))) {
        return false;
    }
    *case_at(plan, plan->figures.count) = (Case){work, .options = *options};
    row.threads = options->threads;
    return add_row(&plan->figures, &row);
}

/* Most work is timed on one thread, two, and as many as the options have. The headline's work, and
 * the reading that it is held against, are also timed on every power of two between. */
static bool add_thread_counts(Plan *plan, const Work *work, tetro_options options) {
    const Row row = row_for(work, (tetro_isa)options.isa);
    const bool has_curve = is_headline_work(&row) || work->method == READ_TEXT;
    const uint32_t most = work->method == SOLVE_EACH ? 1 : options.threads;
    for (options.threads = 1; options.threads < most; options.threads *= 2) {
        if ((has_curve || options.threads <= 2) && !add_case(plan, work, &options, row)) {
            return false;
        }
    }
    options.threads = most;
    return add_case(plan, work, &options, row);
}

static bool add_work(Plan *plan, const Work *work, tetro_options options) {
    const int32_t asked = options.isa;
    if (work->method == READ_TEXT) {
        options.isa = TETRO_ISA_AUTO;
        return add_thread_counts(plan, work, options);
    }
    for (tetro_isa isa = TETRO_ISA_SCALAR; tetro_isa_name(isa); isa++) {
        options.isa = (int32_t)isa;
        const bool wanted = tetro_isa_available(isa) && (!asked || asked == options.isa);
        if (wanted && !add_thread_counts(plan, work, options)) {
            return false;
        }
    }
    return true;
}

static tetro_status describe_machine(Figures *figures) {
    struct utsname system;
    snprintf(figures->arch, sizeof figures->arch, "%.*s", WORD_CAPACITY - 1,
             uname(&system) == 0 ? system.machine : "unknown");
    snprintf(figures->version, sizeof figures->version, "%s", tetro_version());
    snprintf(figures->compiler, sizeof figures->compiler, "%s", COMPILER);
    snprintf(figures->cpu, sizeof figures->cpu, "%s", system_cpu_name(figures->arch).text);
    figures->marks_default = true;
    return count_threads(TETRO_ALL_CPUS, &figures->cpus);
}

tetro_status plan_make(Plan *plan, const Options *options) {
    const bool of_files = options->path_count > 0;
    tetro_options chosen = of_files ? options->solver : (tetro_options){.isa = options->solver.isa};
    tetro_status status = describe_machine(&plan->figures);
    if (status == TETRO_OK) {
        status = count_threads(options->solver.threads, &chosen.threads);
    }
    plan->threads = chosen.threads;
    snprintf(plan->figures.path, sizeof plan->figures.path, "%s",
             of_files ? options->paths[0] : "");
    const Work *const works = of_files ? &file_work : built_in_works;
    const size_t count = of_files ? 1 : COUNT_OF(built_in_works);
    for (size_t i = 0; i < count && status == TETRO_OK; i++) {
        status = add_work(plan, &works[i], chosen) ? TETRO_OK : TETRO_NO_MEMORY;
    }
    return status;
}

void plan_free(Plan *plan) {
    for (size_t i = 0; i < plan->figures.count; i++) {
        tetro_solver_free(case_at(plan, i)->solver);
        buffer_free(&case_at(plan, i)->samples);
    }
    buffer_free(&plan->cases);
    buffer_free(&plan->figures.rows);
}

/* ---- The user's files, taken as `tetro solve` takes them, but with no answer printed ---- */

typedef struct {
    uint64_t files;
    uint64_t bytes;
    uint64_t digest; /* of the sums */
} Tally;

/* A task has no context, and its jobs may run at once. */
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

/* Solves the files once with the scalar set, for the tally that every timed pass must match. Notes
 * and warnings are said in this pass alone. */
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
                           const Tally *expected, double *seconds) {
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
            *seconds = elapsed / (double)passes;
            return EXIT_OK;
        }
    }
}

/* ---- Measuring ---- */

/* What the cases are run on. */
typedef struct {
    const Options *options;
    Tally tally;          /* of the user's files, if there are any */
    Workloads *workloads; /* null if there are */
} Material;

static ExitCode run_case(const Case *measured, const Material *material, bool warming_up,
                         double *figure) {
    const Work *const work = measured->work;
    if (work == &file_work) {
        double seconds = 1;
        const ExitCode exit_code =
            time_files(material->options, &measured->options, &material->tally, &seconds);
        *figure = (double)material->tally.bytes / seconds;
        return exit_code;
    }
    const Trial trial =
        run_trial(material->workloads, work->workload, work->method, measured->solver, warming_up);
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

/* Runs every case once, so that a slow spell of the machine falls on all alike. */
static ExitCode run_round(Plan *plan, const Material *material, bool warming_up) {
    const size_t round = plan->figures.rounds;
    ExitCode exit_code = EXIT_OK;
    for (size_t i = 0; i < plan->figures.count && exit_code == EXIT_OK; i++) {
        Case *const measured = case_at(plan, i);
        if (!buffer_reserve(&measured->samples, (round + 1) * sizeof(double))) {
            return complain_of_status(TETRO_NO_MEMORY);
        }
        double *const samples = measured->samples.data;
        exit_code = run_case(measured, material, warming_up, &samples[round]);
    }
    plan->figures.rounds += !warming_up;
    return exit_code;
}

static ExitCode prepare(Plan *plan, Material *material) {
    if (material->options->path_count > 0) {
        const ExitCode exit_code = survey_files(material->options, &material->tally);
        plan->figures.files = material->tally.files;
        plan->figures.bytes = material->tally.bytes;
        return exit_code;
    }
    material->workloads = workloads_new(plan->threads);
    tetro_status status = material->workloads ? TETRO_OK : TETRO_NO_MEMORY;
    for (size_t i = 0; i < plan->figures.count && status == TETRO_OK; i++) {
        status = tetro_solver_new(&case_at(plan, i)->options, &case_at(plan, i)->solver);
    }
    return status == TETRO_OK ? EXIT_OK : complain_of_status(status);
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

ExitCode plan_measure(Plan *plan, const Options *options) {
    const double deadline = seconds_now() + options->seconds;
    Material material = {.options = options};
    ExitCode exit_code = prepare(plan, &material);
    if (exit_code == EXIT_OK && !options->quiet) {
        say("measuring for about %g second%s", options->seconds, options->seconds == 1 ? "" : "s");
    }
    for (bool warming_up = options->path_count == 0; exit_code == EXIT_OK; warming_up = false) {
        const double start = seconds_now();
        exit_code = run_round(plan, &material, warming_up);
        const double end = seconds_now();
        if (plan->figures.rounds >= LEAST_ROUNDS && end + (end - start) / 2 > deadline) {
            break;
        }
    }
    for (size_t i = 0; i < plan->figures.count && exit_code == EXIT_OK; i++) {
        summarise(row_at(&plan->figures, i), case_at(plan, i)->samples.data, plan->figures.rounds);
    }
    workloads_free(material.workloads);
    return exit_code;
}
