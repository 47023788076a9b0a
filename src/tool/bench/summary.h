/* What the report and the chart both show of one to six runs: a name for each run, and the
 * measurements that people ask about. Any string here may hold a user's text, unescaped. */
#ifndef TOOL_BENCH_SUMMARY_H
#define TOOL_BENCH_SUMMARY_H

#include "tool/bench/figures.h"
#include "tool/cli/options.h"
#include "tool/io/words.h"

enum { MOST_RUNS = 1 + MOST_COMPARED, MOST_TOPICS = 24 };

#define EMULATION_NOTE "An emulated run measures the emulator, and says nothing of a real CPU."
#define GRIDS_NOTE "Grids are text, and arrays are 16-bit. Large is 500×500, and tiny is 4×4."
#define READING_NOTE "Only reading is the C library's memchr, run over the large grids' text."
#define RATIOS_NOTE "Each ratio is against the fastest run of the same work."
#define SPREAD_NOTE "± is half the interquartile range."

/* One kind of work, with each run's row for it. A run that did not measure it has a null row. */
typedef struct {
    Words title;
    const Row *rows[MOST_RUNS];
    const Row *fastest;
    size_t row_count; /* of those that are not null */
} Topic;

typedef struct {
    const BenchRun *runs;
    size_t run_count;
    bool any_emulated;
    bool of_files;               /* the user's own, and not the built-in work */
    Words names[MOST_RUNS];      /* no two are the same */
    const char *isas[MOST_RUNS]; /* the instruction set that is shown for each run */
    Topic headline;              /* solving large grids, or the user's files, on one thread */
    Topic reading;               /* only reading the large grids' text, on one thread */
    Topic topics[MOST_TOPICS];   /* the main ones, and then the details */
    size_t topic_count;
    size_t main_count;
} Summary;

void summarise_runs(Summary *summary, const BenchRun *runs, size_t count);

/* As in "3.54 GB/s". */
Words median_in_words(const Row *row);

/* As in "68× slower", "1.25× faster" or "within noise". */
Words ratio_in_words(const Row *row, const Row *other);

/* As in "0.0521 GB/s (68× slower)". A run shown alone gets its spread in place of a ratio. */
Words result_in_words(const Summary *summary, const Topic *topic, size_t run);

/* As in "AMD EPYC, x86_64, 2 CPUs, avx2, tetro 1.2.0, gcc 12.2.0". */
Words machine_in_words(const Summary *summary, size_t run);

#endif
