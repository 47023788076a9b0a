#include "tool/bench/user_files.h"

#include "lib/core/clock.h"
#include "tool/jobs/run.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>

/* A task has no context, and its jobs may run at once. */
static _Atomic uint64_t pass_files;
static _Atomic uint64_t pass_bytes;
static _Atomic uint64_t pass_digest;

typedef struct {
    Job *job;
    bool first_pass;
    uint64_t digest;
} Reading;

static int take_event(void *context, const tetro_event *event) {
    const uint64_t odd_multiplier = 0x9E3779B97F4A7C15;
    Reading *const reading = context;
    if (event->kind == TETRO_EVENT_RESULT) {
        reading->digest = (reading->digest + (uint64_t)event->result.sum + 1) * odd_multiplier;
    }
    if (reading->first_pass) {
        job_observe(reading->job, event);
    }
    return 0;
}

static void solve_file(Job *job, bool first_pass) {
    Reading reading = {job, first_pass, 0};
    const Failure failure = job->file.failure.fault.status != TETRO_OK
                                ? job->file.failure
                                : input_solve(&job->file, job->solver, take_event, &reading);
    if (failure.fault.status != TETRO_OK) {
        job_complain(job, &failure);
        job->totals.stopped = true;
    }
    pass_files++;
    pass_bytes += job->file.size;
    pass_digest += reading.digest;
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

ExitCode survey_files(const Options *options, Tally *tally) {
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

ExitCode time_files(const Options *options, const tetro_options *solver, const Tally *expected,
                    double *seconds) {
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
