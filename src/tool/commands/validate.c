/* validate checks that each file is a judge's test, byte for byte. */
#include "tool/commands/commands.h"
#include "tool/jobs/job.h"

#include <string.h>

static ptrdiff_t read_with_progress(void *context, void *buffer, size_t capacity, int may_wait) {
    Job *const job = context;
    /* Under a judge's protocol the job has no output, and shows no progress. */
    if (job->output) {
        job_show_progress(job, job->file.bytes_read);
    }
    return input_read(&job->file, buffer, capacity, may_wait);
}

static Failure validate(Job *job) {
    /* Mapping saves a copy, but the validator keeps every page that it has read in memory. So a
     * file that is larger than any usual test is streamed. */
    enum { LARGEST_MAPPING = 16 << 20 };
    InputFile *const file = &job->file;
    if (has_failed(&file->failure)) {
        return file->failure;
    }
    const tetro_limits limits = validator_limits(job->options);
    tetro_input input = input_decompressed(file, LARGEST_MAPPING);
    if (input.read) {
        input = (tetro_input){.read = read_with_progress, .context = job};
    }
    uint64_t shape[2] = {0};
    const tetro_status status = has_failed(&file->failure)
                                    ? TETRO_READ_FAILED
                                    : tetro_validate(job->solver, &input, &limits, shape);
    job->totals.bytes = input.read ? file->bytes_read : input.size;
    input_confirm(file, status);
    if (has_failed(&file->failure)) {
        return file->failure;
    }
    job->totals.grids = status == TETRO_OK;
    job->totals.cells = shape[0] * shape[1];
    return failure_from_error(file->path, status, tetro_solver_error(job->solver));
}

static int validate_for_judge(const Options *options) {
    enum { TESTLIB_INVALID = 3, KATTIS_VALID = 42, KATTIS_INVALID = 43 };
    const int32_t protocol = options->protocol;
    Job job = {.options = options};
    input_open(&job.file, "-", ANY_FILE);
    say_if_terminal(job.file.fd);
    Failure failure = tetro_solver_new(&options->solver, &job.solver) == TETRO_OK
                          ? validate(&job)
                          : failure_of_no_memory(NULL);
    tetro_solver_free(job.solver);
    input_close(&job.file);
    const ExitCode exit_code = exit_code_of(&failure);
    if (exit_code != EXIT_OK) {
        failure.path = "stdin";
        say_plainly("FAIL %s", describe_failure(&failure).text);
    }
    /* A judge expects standard error to start with the verdict, so the warning comes second. */
    if (options->ignored) {
        say("warning: ignoring the unknown option %s",
            quote(options->ignored, strlen(options->ignored)).text);
    }
    if (exit_code == EXIT_OK) {
        return protocol == PROTOCOL_KATTIS ? KATTIS_VALID : EXIT_OK;
    }
    if (exit_code == EXIT_SYSTEM) {
        return EXIT_SYSTEM;
    }
    return protocol == PROTOCOL_KATTIS ? KATTIS_INVALID : TESTLIB_INVALID;
}

static void validate_file(Job *job) {
    const Failure failure = validate(job);
    /* A damaged archive is bad data too, but says nothing about the test inside it. */
    const bool is_invalid =
        exit_code_of(&failure) == EXIT_BAD_DATA && !has_failed(&job->file.failure);
    const char *const refusal = is_invalid ? "invalid" : "error";
    print_file_record(job, has_failed(&failure) ? refusal : "ok", &failure);
}

int validate_command(const Options *options) {
    /* It reads no answers, but its report must not replace them either. Checking costs a system
     * call for each test, and comes too late for a file that the shell has already emptied. */
    const Task task = {validate_file, .answers = options->output ? READS_ANSWERS : IGNORES_ANSWERS,
                       .passed = "ok"};
    return options->protocol == PROTOCOL_PLAIN ? run_files(options, &task)
                                               : validate_for_judge(options);
}
