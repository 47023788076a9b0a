#include "tool/bench/rounds.h"

#include "lib/core/clock.h"
#include "tool/bench/cpu_name.h"
#include "tool/bench/trials.h"
#include "tool/bench/user_files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#ifdef __clang__
#define COMPILER "clang " __clang_version__
#else
#define COMPILER "gcc " __VERSION__
#endif

enum { LEAST_ROUNDS = 3 };

typedef struct {
    const char *name;
    const char *about;
    const char *unit;
    Method method;
    WorkloadId workload;
    bool headline;
} Work;

/* Saved runs are matched by name and shape, so a pair of those must keep its meaning for good. */
static const Work built_in_works[] = {
    {"memory", "reading text, and no more", BYTES_A_SECOND, READ_TEXT, LARGE_GRIDS, false},
    {"kernel", "int16 arrays to answers", CELLS_A_SECOND, SOLVE_GRIDS, LARGE_GRIDS, false},
    {"kernel", "int16 arrays to answers", CELLS_A_SECOND, SOLVE_GRIDS, TINY_GRIDS, false},
    {"scanner", "text to cells", BYTES_A_SECOND, SCAN_TEXT, LARGE_GRIDS, false},
    {"scanner", "text to cells", BYTES_A_SECOND, SCAN_TEXT, TINY_GRIDS, false},
    {"both", "text to answers", BYTES_A_SECOND, SOLVE_TEXT, LARGE_GRIDS, true},
    {"both", "text to answers", BYTES_A_SECOND, SOLVE_TEXT, TINY_GRIDS, false},
    {"signed", "text of -1000 to 1000", BYTES_A_SECOND, SOLVE_TEXT, SIGNED_GRIDS, false},
    {"long", "text of all 32 bits", BYTES_A_SECOND, SOLVE_TEXT, LONG_GRIDS, false},
    {"mixed", "text, sides of 4 to 10", BYTES_A_SECOND, SOLVE_TEXT, MIXED_GRIDS, false},
    {"stack", "tetro_solve_stack", CELLS_A_SECOND, SOLVE_STACK, TINY_GRIDS, false},
    {"call", "one tetro_solve_grid", SECONDS_A_GRID, SOLVE_EACH, TINY_GRIDS, false},
};

static const Work file_work = {"files", "files to answers", BYTES_A_SECOND, SOLVE_TEXT,
                               .headline = true};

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

static bool add_case(Plan *plan, const Work *work, const tetro_options *options) {
    const tetro_isa isa = (tetro_isa)options->isa;
    const uint32_t side = work == &file_work ? 0 : workload_side(work->workload);
    Row row = {.rows = side,
               .cols = side,
               .threads = options->threads,
               .is_default = isa == tetro_solver_isa(NULL),
               .about = work->about,
               .of_headline = work->headline};
    snprintf(row.work, sizeof row.work, "%s", work->name);
    snprintf(row.unit, sizeof row.unit, "%s", work->unit);
    snprintf(row.isa, sizeof row.isa, "%s", isa == TETRO_ISA_AUTO ? NO_ISA : tetro_isa_name(isa));
    if (!buffer_reserve(&plan->cases, (plan->figures.count + 1) * sizeof(Case))) {
        return false;
    }
    *case_at(plan, plan->figures.count) = (Case){work, .options = *options};
    return add_row(&plan->figures, &row);
}

/* One thread, two, and as many as the options have. */
static bool add_thread_counts(Plan *plan, const Work *work, tetro_options options) {
    const uint32_t most = work->method == SOLVE_EACH ? 1 : options.threads;
    for (options.threads = 1; options.threads < MIN(most, 3); options.threads++) {
        if (!add_case(plan, work, &options)) {
            return false;
        }
    }
    options.threads = most;
    return add_case(plan, work, &options);
}

static bool add_work(Plan *plan, const Work *work, tetro_options options) {
    const int32_t asked = options.isa;
    if (work->method == READ_TEXT) {
        options.isa = TETRO_ISA_AUTO;
        return add_thread_counts(plan, work, options);
    }
    for (tetro_isa isa = TETRO_ISA_SCALAR; tetro_isa_name(isa); isa++) {
        options.isa = (int32_t)isa;
        const bool wanted = asked ? asked == options.isa : tetro_isa_available(isa) != 0;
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
    system_cpu_name(figures->cpu, sizeof figures->cpu);
    return count_threads(TETRO_ALL_CPUS, &figures->cpus);
}

tetro_status plan_make(Plan *plan, const Options *options) {
    const bool of_files = options->path_count > 0;
    tetro_options chosen = of_files ? options->solver : (tetro_options){.isa = options->solver.isa};
    tetro_status status = describe_machine(&plan->figures);
    if (status == TETRO_OK) {
        status = count_threads(options->solver.threads, &chosen.threads);
    }
    plan->figures.path = of_files ? options->paths[0] : NULL;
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

/* ---- Measuring ---- */

/* What the cases are run on: the user's files, or else the workloads. */
typedef struct {
    const Options *options;
    Tally tally;
    Workload workloads[WORKLOAD_COUNT];
} Material;

static double figure_of(const Work *work, const Workload *workload, double seconds) {
    const double grids = (double)workload->count;
    if (strcmp(work->unit, SECONDS_A_GRID) == 0) {
        return seconds / grids;
    }
    if (strcmp(work->unit, CELLS_A_SECOND) == 0) {
        return grids * workload->side * workload->side / seconds;
    }
    return (double)workload->text_size / seconds;
}

static ExitCode run_case(const Case *measured, const Material *material, bool first,
                         double *figure) {
    const Work *const work = measured->work;
    if (work == &file_work) {
        double seconds = 1;
        const ExitCode exit_code =
            time_files(material->options, &measured->options, &material->tally, &seconds);
        *figure = (double)material->tally.bytes / seconds;
        return exit_code;
    }
    const Workload *const workload = &material->workloads[work->workload];
    const Trial trial = run_trial(work->method, measured->solver, workload, first);
    if (trial.status != TETRO_OK) {
        return complain_of_status(trial.status);
    }
    if (!trial.right) {
        say("%s with %s disagrees with the reference; please report this", work->name,
            tetro_isa_name(tetro_solver_isa(measured->solver)));
        return EXIT_BAD_DATA;
    }
    *figure = figure_of(work, workload, trial.seconds);
    return EXIT_OK;
}

/* Every case once, so that a slow spell of the machine falls on all alike. */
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
    if (plan->figures.path) {
        const ExitCode exit_code = survey_files(material->options, &material->tally);
        plan->figures.files = material->tally.files;
        plan->figures.bytes = material->tally.bytes;
        return exit_code;
    }
    tetro_status status = TETRO_OK;
    for (WorkloadId id = LARGE_GRIDS; id < WORKLOAD_COUNT && status == TETRO_OK; id++) {
        status = workload_make(&material->workloads[id], id);
    }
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
    for (bool warming_up = !plan->figures.path; exit_code == EXIT_OK; warming_up = false) {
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
    for (size_t i = 0; i < WORKLOAD_COUNT; i++) {
        workload_free(&material.workloads[i]);
    }
    return exit_code;
}
