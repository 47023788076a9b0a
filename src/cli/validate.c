#include "cli/commands.h"
#include "cli/progress.h"
#include "cli/records.h"

#include <stdio.h>

typedef struct {
    InputFile *file;
    const Run *run; /* null under a judge's protocol */
} Reading;

static ptrdiff_t read_with_progress(void *context, void *buffer, size_t capacity, int may_wait) {
    const Reading *const reading = context;
    if (reading->run) {
        progress_update(reading->run->bytes + reading->file->bytes_read, reading->run->grids);
    }
    return input_read(reading->file, buffer, capacity, may_wait);
}

static Failure validate_file(Validator *validator, InputFile *file, const Run *run) {
    /* The validator releases no pages as it goes, so only what is test-sized is mapped. */
    enum { LARGEST_MAPPING = 16 << 20 };
    Failure failure = {.path = file->path};
    if (file->failure.fault.status == TETRO_OK) {
        const bool mapped = file->size <= LARGEST_MAPPING && input_map(file);
        Reading reading = {file, run};
        const Source source = mapped ? (Source){.data = file->mapping, .size = file->size}
                                     : (Source){.read = read_with_progress, .context = &reading};
        validate_test(validator, source, &failure.fault);
        input_is_intact(file);
    }
    return file->failure.fault.status != TETRO_OK ? file->failure : failure;
}

static int validate_for_judge(Protocol protocol, Validator *validator) {
    enum { TESTLIB_INVALID = 3, KATTIS_VALID = 42, KATTIS_INVALID = 43 };
    InputFile file;
    input_open(&file, "-", NULL);
    Failure failure = validate_file(validator, &file, NULL);
    input_close(&file);
    const ExitCode exit_code = exit_code_of(&failure);
    if (exit_code == EXIT_OK) {
        return protocol == PROTOCOL_KATTIS ? KATTIS_VALID : EXIT_OK;
    }
    failure.path = "stdin";
    fprintf(stderr, "FAIL %s\n", describe_failure(&failure).text);
    if (exit_code == EXIT_SYSTEM) {
        return EXIT_SYSTEM;
    }
    return protocol == PROTOCOL_KATTIS ? KATTIS_INVALID : TESTLIB_INVALID;
}

static int validate_files(const Options *options, Validator *validator) {
    Run run;
    if (run_start(&run, options, &options->solver)) {
        for (InputFile file; run_next_file(&run, &file); input_close(&file)) {
            const bool opened = file.failure.fault.status == TETRO_OK;
            const Failure failure = validate_file(validator, &file, &run);
            const ExitCode exit_code = exit_code_of(&failure);
            run.file_bytes = file.mapping ? file.size : file.bytes_read;
            if (exit_code == EXIT_OK) {
                run.grids++;
                run.cells += validator->rows * validator->cols;
            }
            const char *const refusal = opened && exit_code == EXIT_BAD_DATA ? "invalid" : "error";
            print_file_record(&run, exit_code == EXIT_OK ? "ok" : refusal, &failure);
        }
        summarize_files(&run, "ok");
    }
    return run_finish(&run);
}

int validate_command(const Options *options) {
    Validator validator = {.rules = options->rules,
                           .routines = routines_for((tetro_isa)options->solver.isa)};
    const int exit_code = options->protocol == PROTOCOL_PLAIN
                              ? validate_files(options, &validator)
                              : validate_for_judge(options->protocol, &validator);
    validator_free(&validator);
    return exit_code;
}
