#include "cli/commands.h"
#include "cli/progress.h"
#include "cli/records.h"

#include <stdio.h>
#include <string.h>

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

static Failure validate_file(tetro_solver *solver, const tetro_limits *limits, InputFile *file,
                             const Run *run, uint64_t shape[2]) {
    /* The validator releases no pages as it goes, so only what is test-sized is mapped. */
    enum { LARGEST_MAPPING = 16 << 20 };
    Failure failure = {.path = file->path};
    if (file->failure.fault.status == TETRO_OK) {
        const bool mapped = file->size <= LARGEST_MAPPING && input_map(file);
        Reading reading = {file, run};
        const tetro_input input = {file->mapping, (size_t)file->size,
                                   mapped ? NULL : read_with_progress, &reading};
        const tetro_status status = tetro_validate(solver, &input, limits, shape);
        failure = failure_from_error(file->path, status, tetro_solver_error(solver));
        input_is_intact(file);
    }
    return file->failure.fault.status != TETRO_OK ? file->failure : failure;
}

static int validate_for_judge(const Options *options) {
    enum { TESTLIB_INVALID = 3, KATTIS_VALID = 42, KATTIS_INVALID = 43 };
    const Protocol protocol = options->protocol;
    tetro_solver *solver = NULL;
    InputFile file;
    input_open(&file, "-", ANY_FILE, NULL);
    Failure failure = tetro_solver_new(&options->solver, &solver) == TETRO_OK
                          ? validate_file(solver, &options->limits, &file, NULL, NULL)
                          : failure_of_no_memory(NULL);
    tetro_solver_free(solver);
    input_close(&file);
    const ExitCode exit_code = exit_code_of(&failure);
    if (exit_code != EXIT_OK) {
        failure.path = "stdin";
        fprintf(stderr, "FAIL %s\n", describe_failure(&failure).text);
    }
    /* After the verdict, with which a judge expects standard error to start. */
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

static int validate_files(const Options *options) {
    Run run;
    if (run_start(&run, options, &options->solver)) {
        for (InputFile file; run_next_file(&run, &file); input_close(&file)) {
            const bool opened = file.failure.fault.status == TETRO_OK;
            uint64_t shape[2] = {0};
            const Failure failure = validate_file(run.solver, &options->limits, &file, &run, shape);
            const ExitCode exit_code = exit_code_of(&failure);
            run.file_bytes = file.mapping ? file.size : file.bytes_read;
            if (exit_code == EXIT_OK) {
                run.grids++;
                run.cells += shape[0] * shape[1];
            }
            const char *const refusal = opened && exit_code == EXIT_BAD_DATA ? "invalid" : "error";
            print_file_record(&run, exit_code == EXIT_OK ? "ok" : refusal, &failure);
        }
        summarize_files(&run, "ok");
    }
    return run_finish(&run);
}

int validate_command(const Options *options) {
    return options->protocol == PROTOCOL_PLAIN ? validate_files(options)
                                               : validate_for_judge(options);
}
