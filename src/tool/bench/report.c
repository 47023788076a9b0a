#include "tool/bench/report.h"

#include "tool/bench/comparison.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* ---- JSON Lines ---- */

static void print_text_key(Output *output, const char *key, const char *text) {
    output_printf(output, ",\"%s\":", key);
    output_json_string(output, text);
}

static void print_truth_key(Output *output, const char *key, bool truth) {
    output_printf(output, ",\"%s\":%s", key, truth ? "true" : "false");
}

static void print_json_row(Output *output, const Figures *here, const Row *row) {
    output_printf(output,
                  "{\"work\":\"%s\",\"rows\":%" PRIu32 ",\"cols\":%" PRIu32 ",\"isa\":\"%s\","
                  "\"threads\":%" PRIu32 ",\"unit\":\"%s\",\"median\":%.4g,\"q1\":%.4g,"
                  "\"q3\":%.4g,\"runs\":%zu",
                  row->work, row->rows, row->cols, row->isa, row->threads, row->unit, row->median,
                  row->q1, row->q3, here->rounds);
    print_text_key(output, "version", here->version);
    print_text_key(output, "cpu", here->cpu);
    print_text_key(output, "compiler", here->compiler);
    print_text_key(output, "arch", here->arch);
    output_printf(output, ",\"cpus\":%" PRIu32, here->cpus);
    print_truth_key(output, "default", row->is_default);
    if (here->path) {
        print_text_key(output, "path", here->path);
        output_printf(output, ",\"files\":%" PRIu64 ",\"bytes\":%" PRIu64, here->files,
                      here->bytes);
    }
}

void report_as_json(Output *output, const Figures *here, const Figures *saved) {
    for (size_t i = 0; i < here->count; i++) {
        const Row *const row = row_at(here, i);
        const Row *const other = saved ? counterpart_of(row, here, saved) : NULL;
        print_json_row(output, here, row);
        if (other) {
            output_printf(output, ",\"ratio\":%.4g", speed_ratio(row, other));
            print_truth_key(output, "within_noise", is_within_noise(row, other));
            output_printf(output, ",\"other_median\":%.4g,\"other_threads\":%" PRIu32,
                          other->median, other->threads);
            print_text_key(output, "other_isa", other->isa);
            print_text_key(output, "other_version", saved->version);
            print_text_key(output, "other_cpu", saved->cpu);
        }
        output_text(output, "}\n");
    }
}

/* ---- The table ---- */

static double shown_figure(const Row *row) {
    return row->median * (strcmp(row->unit, SECONDS_A_GRID) == 0 ? 1e9 : 1e-9);
}

/* A small file's speed would otherwise show as 0.00. */
static int decimals_for(double figure) {
    return figure < 0.1 ? 4 : 2;
}

static const char *shown_unit(const Row *row) {
    if (strcmp(row->unit, SECONDS_A_GRID) == 0) {
        return "ns";
    }
    return strcmp(row->unit, CELLS_A_SECOND) == 0 ? "Gcells/s" : "GB/s";
}

static void print_figure(Output *output, int width, const Row *row) {
    const double figure = shown_figure(row);
    output_printf(output, "%*.*f", width, decimals_for(figure), figure);
}

/* A saved run's words are the user's, so they are escaped as a path is. */
static void print_escaped(Output *output, const char *before, const char *text) {
    if (*text) {
        output_printf(output, "%s%s", before, describe_path(text).text);
    }
}

static void print_machine(Output *output, const char *label, const Figures *figures) {
    output_printf(output, "%stetro", label);
    print_escaped(output, " ", figures->version);
    print_escaped(output, ", ", figures->cpu);
    print_escaped(output, ", ", figures->arch);
    if (figures->cpus > 0) {
        output_printf(output, ", %" PRIu32 " CPU%s", figures->cpus, plural(figures->cpus));
    }
    print_escaped(output, ", ", figures->compiler);
    output_text(output, "\n");
}

static const char *verdict_of(const Row *row, const Row *other) {
    if (is_within_noise(row, other)) {
        return "within noise";
    }
    return speed_ratio(row, other) > 1 ? "faster" : "slower";
}

static void print_headline(Output *output, const Figures *here, const Figures *saved,
                           const Row *row) {
    print_figure(output, 0, row);
    output_printf(output, " %s on one thread with %s: ", shown_unit(row), row->isa);
    if (here->path) {
        output_printf(output, "%" PRIu64 " file%s of %" PRIu64 " bytes", here->files,
                      plural(here->files), here->bytes);
        print_escaped(output, here->files > 1 ? " in all, starting with " : ", ", here->path);
    } else {
        output_printf(output, "%s, in grids of %" PRIu32 "x%" PRIu32, row->about, row->rows,
                      row->cols);
    }
    const Row *const other = saved ? counterpart_of(row, here, saved) : NULL;
    if (other) {
        output_printf(output, "\n%.2f times the saved run's speed", speed_ratio(row, other));
        print_escaped(output, " with ", other->isa);
        output_printf(output, ": %s", verdict_of(row, other));
    }
    output_text(output, "\n\n");
}

static void print_other(Output *output, const Row *row, const Row *other) {
    if (!other) {
        output_printf(output, "%8s", "-");
        return;
    }
    print_figure(output, 8, other);
    output_printf(output, " %6.2fx  %s", speed_ratio(row, other), verdict_of(row, other));
    if (strcmp(row->isa, other->isa) != 0) {
        print_escaped(output, ", against ", other->isa);
    }
    if (row->threads != other->threads) {
        output_printf(output, ", against %" PRIu32 " threads", other->threads);
    }
}

static void print_line(Output *output, const Figures *here, const Figures *saved, const Row *row) {
    char shape[WORD_CAPACITY] = "-";
    if (row->rows > 0) {
        snprintf(shape, sizeof shape, "%" PRIu32 "x%" PRIu32, row->rows, row->cols);
    }
    output_printf(output, "%-8s%-8s%-7s%7" PRIu32, row->work, shape, row->isa, row->threads);
    print_figure(output, 8, row);
    output_printf(output, " %-8s%4.0f%%", shown_unit(row), (row->q3 - row->q1) / row->median * 50);
    if (saved) {
        print_other(output, row, counterpart_of(row, here, saved));
    } else {
        output_printf(output, "  %s", row->about);
    }
    output_text(output, "\n");
}

/* Each work has one line. The headline's work also shows what threads and other sets do to it. */
static bool is_shown(const Row *row, const char *leading) {
    const bool leads = strcmp(row->isa, leading) == 0 || strcmp(row->isa, NO_ISA) == 0;
    return row->of_headline ? leads || row->threads == 1 : leads && row->threads == 1;
}

void report_as_table(Output *output, const Figures *here, const Figures *saved) {
    const char *const leading = leading_isa(here);
    for (size_t i = 0; i < here->count; i++) {
        const Row *const row = row_at(here, i);
        if (row->of_headline && row->threads == 1 && strcmp(row->isa, leading) == 0) {
            print_headline(output, here, saved, row);
        }
    }
    output_printf(output, "work    grids   isa    threads  median           +/-%s\n",
                  saved ? "   saved   speed" : "");
    for (size_t i = 0; i < here->count; i++) {
        if (is_shown(row_at(here, i), leading)) {
            print_line(output, here, saved, row_at(here, i));
        }
    }
    print_machine(output, saved ? "\nthis run: " : "\n", here);
    if (saved) {
        print_machine(output, "saved:    ", saved);
    }
    output_printf(output,
                  "Medians of %zu rounds, +/- half the interquartile range. "
                  "--format jsonl has every row.\n",
                  here->rounds);
}
