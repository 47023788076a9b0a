#include "lib/core/clock.h"
#include "lib/core/platform.h"
#include "tool/commands/commands.h"
#include "tool/io/output.h"
#include "tool/io/system.h"
#include "tool/measure/trials.h"

#include <stdlib.h>
#include <string.h>

#ifdef __clang__
#define COMPILER "clang " __clang_version__
#else
#define COMPILER "gcc " __VERSION__
#endif

enum { LEAST_ROUNDS = 3, MOST_ROUNDS = 31, SECONDS = 10 };
enum { LARGE, TINY, WORKLOAD_COUNT };
enum {
    THREAD_COUNTS = 3,
    MOST_CASES = WORK_COUNT * WORKLOAD_COUNT * TETRO_ISA_AVX512 * THREAD_COUNTS
};

typedef struct {
    Work work;
    const Workload *workload;
    tetro_options options;
    tetro_solver *solver;
    double figures[MOST_ROUNDS]; /* in the work's unit; sorted in the end */
} Case;

typedef struct {
    Workload workloads[WORKLOAD_COUNT];
    Case cases[MOST_CASES];
    size_t case_count;
    size_t rounds;
} Bench;

static const struct {
    const char *name;
    const char *unit;
    const char *shown_unit;
    double shown_scale;
} works[WORK_COUNT] = {
    [WORK_MEMORY] = {"memory", "bytes/s", "GB/s", 1e-9},
    [WORK_KERNEL] = {"kernel", "cells/s", "Gcells/s", 1e-9},
    [WORK_SCANNER] = {"scanner", "bytes/s", "GB/s", 1e-9},
    [WORK_BOTH] = {"both", "bytes/s", "GB/s", 1e-9},
    [WORK_CALL] = {"call", "s", "ns", 1e9},
};

/* ---- Measuring ---- */

/* One thread, two, and the most. */
static void add_cases(Bench *bench, Work work, size_t workload, tetro_isa isa, uint32_t most) {
    for (uint32_t threads = 1;; threads = threads == 1 ? 2 : most) {
        bench->cases[bench->case_count++] =
            (Case){work, &bench->workloads[workload],
                   .options = {.threads = threads, .isa = (int32_t)isa}};
        if (threads == most) {
            return;
        }
    }
}

static void plan(Bench *bench, const tetro_options *asked) {
    const uint32_t threads =
        asked->threads == TETRO_ALL_CPUS ? platform_cpu_count() : asked->threads;
    const uint32_t most = MIN(threads, 64);
    add_cases(bench, WORK_MEMORY, LARGE, TETRO_ISA_AUTO, most);
    for (Work work = WORK_KERNEL; work < WORK_COUNT; work++) {
        for (size_t workload = work == WORK_CALL ? TINY : LARGE; workload < WORKLOAD_COUNT;
             workload++) {
            for (tetro_isa isa = TETRO_ISA_SCALAR; tetro_isa_name(isa); isa++) {
                if (tetro_isa_available(isa) && (!asked->isa || asked->isa == (int32_t)isa)) {
                    add_cases(bench, work, workload, isa, work == WORK_CALL ? 1 : most);
                }
            }
        }
    }
}

static double figure_of(const Case *measured, double seconds) {
    switch (measured->work) {
    case WORK_CALL: return seconds / (double)measured->workload->count;
    case WORK_KERNEL: return (double)workload_cells(measured->workload) / seconds;
    default: return (double)measured->workload->text_size / seconds;
    }
}

/* Every case once, so that a slow spell of the machine falls on all alike. */
static ExitCode run_round(Bench *bench, bool warming_up) {
    for (Case *measured = bench->cases; measured < bench->cases + bench->case_count; measured++) {
        Trial trial = {.status = warming_up
                                     ? tetro_solver_new(&measured->options, &measured->solver)
                                     : TETRO_OK};
        if (trial.status == TETRO_OK) {
            trial = run_trial(measured->work, measured->solver, measured->workload, warming_up);
        }
        if (trial.status != TETRO_OK) {
            return complain_of_status(trial.status);
        }
        if (!trial.right) {
            say("%s with %s disagrees with the reference; please report this",
                works[measured->work].name, tetro_isa_name(tetro_solver_isa(measured->solver)));
            return EXIT_BAD_DATA;
        }
        measured->figures[bench->rounds] = figure_of(measured, trial.seconds);
    }
    bench->rounds += !warming_up;
    return EXIT_OK;
}

static int compare_figures(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static ExitCode measure(Bench *bench) {
    const double deadline = seconds_now() + SECONDS - 0.5;
    /* The large grids are more than most caches hold, as a real batch is. */
    if (!workload_make(&bench->workloads[LARGE], 500, 64) ||
        !workload_make(&bench->workloads[TINY], 4, 150000)) {
        return complain_of_status(TETRO_NO_MEMORY);
    }
    ExitCode exit_code = run_round(bench, true);
    while (exit_code == EXIT_OK && bench->rounds < MOST_ROUNDS &&
           (bench->rounds < LEAST_ROUNDS || seconds_now() < deadline)) {
        exit_code = run_round(bench, false);
    }
    for (size_t i = 0; i < bench->case_count; i++) {
        qsort(bench->cases[i].figures, bench->rounds, sizeof(double), compare_figures);
    }
    return exit_code;
}

/* ---- Reporting ---- */

static double quartile(const Bench *bench, const Case *measured, size_t quarters) {
    const size_t position = (bench->rounds - 1) * quarters;
    return (measured->figures[position / 4] + measured->figures[(position + 3) / 4]) / 2;
}

static const char *isa_of(const Case *measured) {
    return measured->work == WORK_MEMORY ? "libc"
                                         : tetro_isa_name((tetro_isa)measured->options.isa);
}

static void print_json(Output *output, const Bench *bench, const char *cpu) {
    for (const Case *measured = bench->cases; measured < bench->cases + bench->case_count;
         measured++) {
        output_printf(output,
                      "{\"work\":\"%s\",\"rows\":%u,\"cols\":%u,\"isa\":\"%s\",\"threads\":%u,"
                      "\"unit\":\"%s\",\"median\":%.4g,\"q1\":%.4g,\"q3\":%.4g,\"runs\":%zu,"
                      "\"version\":\"%s\",\"cpu\":",
                      works[measured->work].name, measured->workload->side,
                      measured->workload->side, isa_of(measured), measured->options.threads,
                      works[measured->work].unit, quartile(bench, measured, 2),
                      quartile(bench, measured, 1), quartile(bench, measured, 3), bench->rounds,
                      tetro_version());
        output_json_string(output, cpu);
        output_text(output, ",\"compiler\":");
        output_json_string(output, COMPILER);
        output_text(output, "}\n");
    }
}

/* Bars with one unit share one scale. */
static int bar_length(const Bench *bench, const Case *measured, int longest) {
    double largest = 0;
    for (const Case *other = bench->cases; other < bench->cases + bench->case_count; other++) {
        if (strcmp(works[other->work].unit, works[measured->work].unit) == 0) {
            largest = MAX(largest, quartile(bench, other, 2));
        }
    }
    return 1 + (int)(quartile(bench, measured, 2) / largest * (longest - 1) + 0.5);
}

static void print_table(Output *output, const Bench *bench, const char *cpu) {
    static const char bar[] = "########################";
    output_printf(output, "tetro %s, %s, %s\n", tetro_version(), cpu, COMPILER);
    output_printf(output, "Medians of %zu interleaved runs, +/- half the interquartile range.\n\n",
                  bench->rounds);
    output_text(output, "work     grids    isa     threads  median\n");
    for (const Case *measured = bench->cases; measured < bench->cases + bench->case_count;
         measured++) {
        const uint32_t side = measured->workload->side;
        const double median = quartile(bench, measured, 2);
        const double spread = (quartile(bench, measured, 3) - quartile(bench, measured, 1)) / 2;
        const bool new_group = measured > bench->cases && measured->work != measured[-1].work;
        output_printf(output, "%s%-8s %3ux%-4u %-7s %7u %7.2f %-8s +/-%2.0f%%  %.*s\n",
                      new_group ? "\n" : "", works[measured->work].name, side, side,
                      isa_of(measured), measured->options.threads,
                      median * works[measured->work].shown_scale, works[measured->work].shown_unit,
                      spread / median * 100, bar_length(bench, measured, sizeof bar - 1), bar);
    }
    output_text(
        output,
        "\nmemory: reading the text   kernel: int16 grids in memory   scanner: text to cells\n"
        "both: text to answers      call: one tetro_solve_grid (shorter is better)\n");
}

int bench_command(const Options *options) {
    if (options->path_count > 0) {
        return usage_error(options, "bench takes no path");
    }
    static Bench bench;
    Output output;
    ExitCode exit_code = EXIT_SYSTEM;
    if (output_open(&output, options->output)) {
        if (!options->quiet) {
            say("measuring for about %d seconds", SECONDS);
        }
        plan(&bench, &options->solver);
        exit_code = measure(&bench);
    }
    if (exit_code == EXIT_OK) {
        char cpu[256];
        system_cpu_name(cpu, sizeof cpu);
        (options->format == FORMAT_JSONL ? print_json : print_table)(&output, &bench, cpu);
    }
    for (size_t i = 0; i < bench.case_count; i++) {
        tetro_solver_free(bench.cases[i].solver);
    }
    for (size_t i = 0; i < WORKLOAD_COUNT; i++) {
        workload_free(&bench.workloads[i]);
    }
    const ExitCode closing = output_close(&output, exit_code == EXIT_OK);
    return MAX(exit_code, closing);
}
