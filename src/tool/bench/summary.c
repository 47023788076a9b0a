/* Names the runs, picks the rows that people ask about, and puts their figures into words. */
#include "tool/bench/summary.h"

#include "tool/bench/machine.h"

#include <inttypes.h>

/* ---- Words ---- */

Words median_in_words(const Row *row) {
    if (strcmp(row->unit, SECONDS_PER_GRID) == 0) {
        return words_of("%.0f ns", row->median * 1e9);
    }
    const double billions = row->median * 1e-9;
    return words_of("%.*f G%s/s", billions < 0.1 ? 4 : 2, billions,
                    strcmp(row->unit, CELLS_PER_SECOND) == 0 ? "cells" : "B");
}

Words ratio_in_words(const Row *row, const Row *other) {
    if (is_within_noise(row, other)) {
        return words_of("within noise");
    }
    const double ratio = speed_ratio(row, other);
    const double factor = MAX(ratio, 1 / ratio);
    const int decimals = (factor < 10) + (factor < 2);
    return words_of("%.*f× %s", decimals, factor, ratio > 1 ? "faster" : "slower");
}

Words result_in_words(const Summary *summary, const Topic *topic, size_t run) {
    const Row *const row = topic->rows[run];
    if (!row) {
        return words_of("not measured");
    }
    const Words median = median_in_words(row);
    if (summary->run_count == 1) {
        return words_of("%s (±%.0f%%)", median.text, 50 * (row->q3 - row->q1) / row->median);
    }
    const Words ratio = ratio_in_words(row, topic->fastest);
    return row == topic->fastest ? median : words_of("%s (%s)", median.text, ratio.text);
}

static Words cpu_in_words(const BenchRun *run) {
    Words words = readable_cpu_name(run->cpu);
    add_to_list(&words, ", ", strstr(words.text, run->arch) ? "" : run->arch);
    return words;
}

Words machine_in_words(const Summary *summary, size_t run) {
    const BenchRun *const shown = &summary->runs[run];
    const char *const or_more = shown->cpus == MOST_THREADS ? " or more" : "";
    const Words cpus = words_of("%" PRIu32 "%s CPU%s", shown->cpus, or_more, plural(shown->cpus));
    Words words = cpu_in_words(shown);
    add_to_list(&words, ", ", shown->cpus > 0 ? cpus.text : "");
    add_to_list(&words, ", ", summary->isas[run]);
    add_to_list(&words, ", tetro ", shown->version);
    add_to_list(&words, ", ", shown->compiler);
    return words;
}

/* ---- The runs' names ---- */

/* The label, or else the CPU without the words that only make a column wider. */
static Words name_of(const BenchRun *run) {
    static const char *const fillers[] = {"(R)", "(TM)", " Processor"};
    Words name = run->label[0] ? words_of("%s", run->label) : cpu_in_words(run);
    for (size_t i = 0; i < COUNT_OF(fillers) && !run->label[0]; i++) {
        for (char *at = NULL; (at = strstr(name.text, fillers[i]));) {
            memmove(at, at + strlen(fillers[i]), strlen(at) - strlen(fillers[i]) + 1);
        }
    }
    return name.text[0] ? name : words_of("unnamed");
}

static const char *file_name_of(const BenchRun *run) {
    const char *const path = run->saved_in ? run->saved_in : "this run";
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

/* Runs that share a name are told apart by their versions, else their files, else their numbers. */
static Words distinct_name(const BenchRun *runs, size_t count, size_t run) {
    const Words name = name_of(&runs[run]);
    bool same_name = false;
    bool same_version = !runs[run].version[0];
    bool same_file = false;
    for (size_t other = 0; other < count; other++) {
        if (other != run && runs[other].emulated == runs[run].emulated &&
            strcmp(name.text, name_of(&runs[other]).text) == 0) {
            same_name = true;
            same_version |= strcmp(runs[run].version, runs[other].version) == 0;
            same_file |= strcmp(file_name_of(&runs[run]), file_name_of(&runs[other])) == 0;
        }
    }
    const Words number = words_of("run %zu", run + 1);
    const char *const file_or_number = same_file ? number.text : file_name_of(&runs[run]);
    Words remarks = {""};
    if (same_name) {
        add_to_list(&remarks, "", same_version ? file_or_number : runs[run].version);
    }
    add_to_list(&remarks, ", ", runs[run].emulated ? "emulated" : "");
    return remarks.text[0] ? words_of("%s (%s)", name.text, remarks.text) : name;
}

/* ---- The topics ---- */

/* A row to look for in each run. An empty `isa` means the instruction set shown for that run. */
#define WANTED(work, side, unit, isa) ((Row){work, side, side, unit, isa, .threads = 1})

static Topic find_topic(const Summary *summary, const char *title, Row wanted) {
    Topic topic = {.title = words_of("%s", title)};
    for (size_t i = 0; i < summary->run_count; i++) {
        Row like = wanted;
        snprintf(like.isa, sizeof like.isa, "%s", wanted.isa[0] ? wanted.isa : summary->isas[i]);
        const Row *const row = find_row(&summary->runs[i], &like, like.threads);
        topic.rows[i] = row;
        topic.row_count += row != NULL;
        if (row && (!topic.fastest || speed_ratio(row, topic.fastest) > 1)) {
            topic.fastest = row;
        }
    }
    return topic;
}

/* A topic is left out if it only repeats rows that are already shown. */
static void add_topic(Summary *summary, Topic topic, size_t least_rows) {
    bool has_new_row = false;
    for (size_t run = 0; run < summary->run_count; run++) {
        bool is_new = topic.rows[run] != NULL;
        for (size_t i = 0; i < summary->topic_count; i++) {
            is_new &= summary->topics[i].rows[run] != topic.rows[run];
        }
        has_new_row |= is_new;
    }
    if (has_new_row && topic.row_count >= least_rows && summary->topic_count < MOST_TOPICS) {
        summary->topics[summary->topic_count++] = topic;
    }
}

/* As in "Large grids, 8 threads", or "Large grids, 2 / 64 threads" where the runs differ. */
static Topic threads_topic(const Summary *summary, const char *work, Row wanted, uint32_t threads) {
    wanted.threads = threads;
    Topic topic = find_topic(summary, work, wanted);
    Words counts = {""};
    bool differ = false;
    for (size_t run = 0; run < summary->run_count; run++) {
        const Row *const row = topic.rows[run];
        add_to_list(&counts, " / ", row ? words_of("%" PRIu32, row->threads).text : "-");
        differ |= row && row->threads != topic.fastest->threads;
    }
    const uint32_t shared = topic.fastest ? topic.fastest->threads : 0;
    topic.title = differ ? words_of("%s, %s threads", work, counts.text)
                         : words_of("%s, %" PRIu32 " thread%s", work, shared, plural(shared));
    return topic;
}

static void add_work(Summary *summary, const char *title, Row wanted, size_t least_rows) {
    add_topic(summary, find_topic(summary, title, wanted), least_rows);
}

static void choose_topics(Summary *summary, const char *work, Row headline) {
    summary->headline = threads_topic(summary, work, headline, 1);
    summary->reading = find_topic(summary, "Only reading, no solving",
                                  WANTED("memory", 500, BYTES_PER_SECOND, NO_ISA));
    add_topic(summary, summary->headline, 1);
    add_topic(summary, threads_topic(summary, work, headline, ALL_THREADS), 1);
    add_work(summary, "Tiny grids", WANTED("both", 4, BYTES_PER_SECOND, ""), 1);
    add_work(summary, "Large arrays, no parsing", WANTED("kernel", 500, CELLS_PER_SECOND, ""), 1);
    add_work(summary, "One call on a tiny array", WANTED("call", 4, SECONDS_PER_GRID, ""), 1);
    add_topic(summary, summary->reading, 1);
    summary->main_count = summary->topic_count;

    /* In a comparison, a detail is worth its line only if two runs have it. */
    const size_t least = MIN(summary->run_count, 2);
    add_work(summary, "Large grids, signed cells", WANTED("signed", 500, BYTES_PER_SECOND, ""),
             least);
    add_work(summary, "Large grids, 32-bit cells", WANTED("long", 500, BYTES_PER_SECOND, ""),
             least);
    add_work(summary, "Grids of 4×4 to 10×10", WANTED("mixed", 0, BYTES_PER_SECOND, ""), least);
    for (uint32_t threads = 2; threads <= MOST_THREADS; threads *= 2) {
        add_topic(summary, threads_topic(summary, work, headline, threads), least);
    }
    for (tetro_isa isa = TETRO_ISA_SCALAR; tetro_isa_name(isa); isa++) {
        snprintf(headline.isa, sizeof headline.isa, "%s", tetro_isa_name(isa));
        add_work(summary, words_of("%s, with %s", work, headline.isa).text, headline, least);
    }
}

/* Each run is shown with the instruction set that counterpart_of matches with the first run's. So
 * a run made with `--isa avx2` stands beside the others' AVX2 rows, if they have any. */
static const char *shown_isa(const BenchRun *first, const BenchRun *other) {
    const char *const leading = leading_isa(first);
    for (const Row *row = first->rows; row < first->rows + first->count; row++) {
        const Row *const match = counterpart_of(row, first, other);
        if (match && strcmp(row->isa, leading) == 0) {
            return match->isa;
        }
    }
    return leading_isa(other);
}

void summarise_runs(Summary *summary, const BenchRun *runs, size_t count) {
    memset(summary, 0, sizeof *summary);
    summary->runs = runs;
    summary->run_count = count;
    for (size_t i = 0; i < count; i++) {
        summary->names[i] = distinct_name(runs, count, i);
        summary->isas[i] = shown_isa(&runs[0], &runs[i]);
        summary->any_emulated |= runs[i].emulated;
    }
    summary->of_files = strcmp(runs[0].rows[0].work, "files") == 0;
    if (summary->of_files) {
        choose_topics(summary, "Your files", WANTED("files", 0, BYTES_PER_SECOND, ""));
    } else {
        choose_topics(summary, "Large grids", WANTED("both", 500, BYTES_PER_SECOND, ""));
    }
}
