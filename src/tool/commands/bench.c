#include "tool/bench/report.h"
#include "tool/bench/rounds.h"
#include "tool/bench/saved_run.h"
#include "tool/commands/commands.h"
#include "tool/io/clashes.h"
#include "tool/io/identity.h"

#include <inttypes.h>
#include <string.h>

static ExitCode refuse_misuse(const Options *options) {
    if (options->path_count == 0 && was_given(options, "layout")) {
        return usage_error(options, "--layout is for your own files, so it needs a PATH");
    }
    if (!options->from) {
        return EXIT_OK;
    }
    if (options->path_count > 0 || was_given(options, "seconds") || was_given(options, "isa") ||
        was_given(options, "threads")) {
        return usage_error(options,
                           "--from measures nothing, so it takes no PATH, --seconds, --isa or -j");
    }
    if (options->compare && strcmp(options->from, "-") == 0 && strcmp(options->compare, "-") == 0) {
        return usage_error(options, "only one of --from and --compare can be standard input");
    }
    return EXIT_OK;
}

static ExitCode refuse_overwriting(const Options *options) {
    const char *const saved_runs[] = {options->from, options->compare};
    for (size_t i = 0; i < COUNT_OF(saved_runs); i++) {
        if (saved_runs[i] && same_file(id_of_output(options->output), id_of_input(saved_runs[i]))) {
            say("%s: the output would replace this saved run", describe_path(saved_runs[i]).text);
            return EXIT_USAGE;
        }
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

static ExitCode read_run(const char *path, Figures *run) {
    const Failure failure = read_saved_run(path, run);
    return has_failed(&failure) ? complain(&failure) : EXIT_OK;
}

static ExitCode read_comparable_run(const char *path, const Figures *run, Figures *other) {
    const ExitCode exit_code = read_run(path, other);
    if (exit_code != EXIT_OK) {
        return exit_code;
    }
    for (size_t i = 0; i < run->count; i++) {
        if (counterpart_of(row_at(run, i), run, other)) {
            return EXIT_OK;
        }
    }
    say("%s: no row there is of this run's work; give both runs a PATH, or neither",
        describe_path(path).text);
    return EXIT_BAD_DATA;
}

static void report(Output *output, int32_t format, const Figures *run, const Figures *other) {
    if (other && run->path[0] && other->bytes != run->bytes) {
        say("warning: the saved run timed other files, of %" PRIu64 " bytes", other->bytes);
    }
    switch (format) {
    case FORMAT_JSONL: print_saved_run(output, run, other); break;
    case FORMAT_MARKDOWN: print_bench_table(output, AS_MARKDOWN, run, other); break;
    case FORMAT_SVG: print_bench_chart(output, run, other); break;
    default: print_bench_table(output, AS_PLAIN_TEXT, run, other); break;
    }
}

/* Whatever can be refused is refused before the measuring, which takes long. With no `plan`, the
 * run has its figures already. */
static ExitCode measure_and_report(const Options *options, Plan *plan, const Figures *run) {
    Figures other = {0};
    ExitCode exit_code =
        options->compare ? read_comparable_run(options->compare, run, &other) : EXIT_OK;
    if (exit_code == EXIT_OK) {
        Output output;
        if (!output_open(&output, options->output)) {
            exit_code = EXIT_SYSTEM;
        } else if (plan) {
            exit_code = plan_measure(plan, options);
        }
        if (exit_code == EXIT_OK) {
            report(&output, options->format, run, options->compare ? &other : NULL);
        }
        const ExitCode closing = output_close(&output, exit_code == EXIT_OK);
        exit_code = MAX(exit_code, closing);
    }
    buffer_free(&other.rows);
    return exit_code;
}

static ExitCode show_saved_run(const Options *options) {
    Figures run = {0};
    ExitCode exit_code = read_run(options->from, &run);
    if (exit_code == EXIT_OK) {
        exit_code = measure_and_report(options, NULL, &run);
    }
    buffer_free(&run.rows);
    return exit_code;
}

static ExitCode show_this_machine(const Options *options) {
    Plan plan = {0};
    const tetro_status status = plan_make(&plan, options);
    const ExitCode exit_code = status == TETRO_OK
                                   ? measure_and_report(options, &plan, &plan.figures)
                                   : complain_of_status(status);
    plan_free(&plan);
    return exit_code;
}

int bench_command(const Options *options) {
    ExitCode exit_code = refuse_misuse(options);
    if (exit_code == EXIT_OK) {
        exit_code = refuse_overwriting(options);
    }
    if (exit_code != EXIT_OK) {
        return exit_code;
    }
    return options->from ? show_saved_run(options) : show_this_machine(options);
}
