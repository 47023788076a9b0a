#include "tool/bench/comparison.h"
#include "tool/bench/report.h"
#include "tool/bench/rounds.h"
#include "tool/bench/saved_run.h"
#include "tool/commands/commands.h"
#include "tool/io/clashes.h"
#include "tool/io/identity.h"

#include <inttypes.h>

static ExitCode refuse_overwriting(const Options *options) {
    if (options->compare &&
        same_file(id_of_output(options->output), id_of_input(options->compare))) {
        say("%s: the output would replace the run to compare with",
            describe_path(options->compare).text);
        return EXIT_USAGE;
    }
    if (options->path_count == 0) {
        return EXIT_OK;
    }
    PathList list;
    const ExitCode exit_code = list_paths(options->paths, options->path_count, &list)
                                   ? refuse_clashes(&list, options->output, IGNORES_ANSWERS)
                                   : complain_of_status(TETRO_NO_MEMORY);
    path_list_free(&list);
    return exit_code;
}

static ExitCode read_comparable_run(const char *path, const Figures *here, Figures *saved) {
    const Failure failure = read_saved_run(path, saved);
    if (failure.fault.status != TETRO_OK) {
        return complain(&failure);
    }
    for (size_t i = 0; i < here->count; i++) {
        if (counterpart_of(row_at(here, i), here, saved)) {
            return EXIT_OK;
        }
    }
    say("%s: no row there is of this run's work; give both runs a PATH, or neither",
        describe_path(path).text);
    return EXIT_BAD_DATA;
}

static ExitCode measure_and_report(const Options *options, Plan *plan, const Figures *saved) {
    const Figures *const here = &plan->figures;
    Output output;
    const ExitCode exit_code =
        output_open(&output, options->output) ? plan_measure(plan, options) : EXIT_SYSTEM;
    if (exit_code == EXIT_OK) {
        if (saved && here->path && saved->bytes != here->bytes) {
            say("warning: the saved run timed other files, of %" PRIu64 " bytes", saved->bytes);
        }
        (options->format == FORMAT_JSONL ? report_as_json : report_as_table)(&output, here, saved);
    }
    const ExitCode closing = output_close(&output, exit_code == EXIT_OK);
    return MAX(exit_code, closing);
}

int bench_command(const Options *options) {
    if (options->path_count == 0 && was_given(options, "layout")) {
        return usage_error(options, "--layout is for your own files, so it needs a PATH");
    }
    Plan plan = {0};
    Figures saved = {0};
    const tetro_status status = plan_make(&plan, options);
    ExitCode exit_code =
        status == TETRO_OK ? refuse_overwriting(options) : complain_of_status(status);
    if (exit_code == EXIT_OK && options->compare) {
        exit_code = read_comparable_run(options->compare, &plan.figures, &saved);
    }
    if (exit_code == EXIT_OK) {
        exit_code = measure_and_report(options, &plan, options->compare ? &saved : NULL);
    }
    buffer_free(&saved.rows);
    plan_free(&plan);
    return exit_code;
}
