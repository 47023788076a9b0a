/* `tetro bench`: measures this machine or reads a saved run, and compares it with up to five more.
 * Measuring takes long, so whatever can be refused is refused before it starts. */
#include "tool/bench/measure.h"
#include "tool/bench/report.h"
#include "tool/commands/commands.h"
#include "tool/folders/inputs.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

/* The file of each run. Run 0 has none if this machine is to be measured. */
static const char *file_of_run(const Options *options, size_t run) {
    return run == 0 ? options->from : options->compare.paths[run - 1];
}

static ExitCode refuse_misuse(const Options *options) {
    if (options->path_count == 0 && was_given(options, "layout")) {
        return usage_error(options, "--layout is for your own files, so it needs a PATH");
    }
    if (options->from && (options->path_count > 0 || was_given(options, "seconds") ||
                          was_given(options, "isa") || was_given(options, "threads"))) {
        return usage_error(options,
                           "--from measures nothing, so it takes no PATH, --seconds, --isa or -j");
    }
    if (options->label && (!options->label[0] || strlen(options->label) >= NAME_CAPACITY)) {
        return usage_error(options, "--label takes a name of 1 to 255 bytes");
    }
    size_t from_standard_input = 0;
    for (size_t run = options->from ? 0 : 1; run <= options->compare.count; run++) {
        const char *const path = file_of_run(options, run);
        if (strcmp(path, "-") == 0 && ++from_standard_input > 1) {
            return usage_error(options, "only one saved run can be standard input");
        }
        if (same_file(id_of_output(options->output), id_of_input(path))) {
            say("%s: the output would replace this saved run", describe_path(path).text);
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

static int32_t format_of(const Options *options) {
    static const char *const extensions[] = {
        [FORMAT_JSONL] = ".jsonl", [FORMAT_MARKDOWN] = ".md", [FORMAT_SVG] = ".svg"};
    const char *const extension = options->output ? strrchr(options->output, '.') : NULL;
    for (int32_t format = FORMAT_JSONL; extension && format <= FORMAT_SVG; format++) {
        if (strcasecmp(extension, extensions[format]) == 0 && !was_given(options, "format")) {
            return format;
        }
    }
    return options->format;
}

static ExitCode read_run(const char *path, BenchRun *runs, size_t run) {
    const Failure failure = read_saved_run(path, &runs[run]);
    if (has_failed(&failure)) {
        return complain(&failure);
    }
    for (size_t i = 0; i < runs[0].count; i++) {
        if (counterpart_of(&runs[0].rows[i], &runs[0], &runs[run])) {
            return EXIT_OK;
        }
    }
    say("%s: no row there is of this run's work; give both runs a PATH, or neither",
        describe_path(path).text);
    return EXIT_BAD_DATA;
}

static ExitCode measure_and_print(const Options *options, BenchRun *runs, size_t count) {
    static Output output; /* too large for a small stack */
    ExitCode exit_code = output_open(&output, options->output) ? EXIT_OK : EXIT_SYSTEM;
    if (exit_code == EXIT_OK && !options->from) {
        exit_code = measure_run(&runs[0], options);
    }
    if (exit_code == EXIT_OK) {
        for (size_t run = 1; run < count && runs[0].path[0]; run++) {
            if (runs[run].bytes != runs[0].bytes) {
                say("warning: %s: the saved run timed other files, of %" PRIu64 " bytes",
                    describe_path(runs[run].saved_in).text, runs[run].bytes);
            }
        }
        print_runs(&output, format_of(options), runs, count);
    }
    const ExitCode closing = output_close(&output, exit_code == EXIT_OK);
    return MAX(exit_code, closing);
}

int bench_command(const Options *options) {
    const size_t count = 1 + options->compare.count;
    BenchRun *const runs = calloc(count, sizeof *runs);
    if (!runs) {
        return complain_of_status(TETRO_NO_MEMORY);
    }
    ExitCode exit_code = refuse_misuse(options);
    if (!options->from) {
        plan_run(&runs[0], options);
    }
    for (size_t run = options->from ? 0 : 1; run < count && exit_code == EXIT_OK; run++) {
        exit_code = read_run(file_of_run(options, run), runs, run);
    }
    if (options->label) {
        snprintf(runs[0].label, sizeof runs[0].label, "%s", options->label);
    }
    if (exit_code == EXIT_OK) {
        exit_code = measure_and_print(options, runs, count);
    }
    free(runs);
    return exit_code;
}
