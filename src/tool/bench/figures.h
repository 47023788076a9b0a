/* The figures of one run of `tetro bench`, and how they are matched, saved and read. */
#ifndef TOOL_BENCH_FIGURES_H
#define TOOL_BENCH_FIGURES_H

#include "tool/io/output.h"

enum { WORD_CAPACITY = 32, NAME_CAPACITY = 256, FIRST_PATH_CAPACITY = 4096 };

/* A solver never uses more threads than this, and a run counts no more CPUs. */
enum { MOST_THREADS = 64 };

/* A run on the largest machine has about 150 rows, so this leaves room for later releases. */
enum { MOST_ROWS = 512 };

#define BYTES_PER_SECOND "bytes/s"
#define CELLS_PER_SECOND "cells/s"
#define SECONDS_PER_GRID "s"

/* The `isa` of a row that uses none of the library's instruction sets. */
#define NO_ISA "libc"

/* One measurement. A saved run may hold any text, so escape its strings wherever they are shown. */
typedef struct {
    char work[WORD_CAPACITY];
    uint32_t rows; /* `rows` and `cols` are 0 if the grids' shapes vary */
    uint32_t cols;
    char unit[WORD_CAPACITY];
    char isa[WORD_CAPACITY];
    uint32_t threads;
    bool is_default; /* whether `--isa auto` picks this instruction set */
    double q1;
    double median;
    double q3;
    const struct Work *plan; /* how to measure it; null in a saved run */
} Row;

/* All zero is a run with no rows. Whatever a saved run does not state stays empty, or 0. */
typedef struct {
    const char *saved_in; /* the file that it was read from; null if it is measured here */
    char label[NAME_CAPACITY];
    char version[NAME_CAPACITY];
    char cpu[NAME_CAPACITY];
    char compiler[NAME_CAPACITY];
    char arch[WORD_CAPACITY];
    uint32_t cpus;
    uint32_t rounds;
    bool emulated;
    bool marks_default;             /* release 1.0.0 did not save `is_default` */
    char path[FIRST_PATH_CAPACITY]; /* `path`, `files` and `bytes` describe the user's own files */
    uint64_t files;
    uint64_t bytes;
    Row rows[MOST_ROWS];
    size_t count;
} BenchRun;

/* NO_ISA gives TETRO_ISA_AUTO. A name that only a later release knows gives one past the last. */
tetro_isa isa_named(const char *name);

#define ALL_THREADS UINT32_MAX

/* The row with the same work, shape, unit and instruction set as `like`, and that many threads. For
 * ALL_THREADS it is the one with the most. Returns null if there is none, or if `like` is null. */
const Row *find_row(const BenchRun *run, const Row *like, uint32_t threads);

/* The run's default instruction set. If no row is marked as the default, it is the newest. */
const char *leading_isa(const BenchRun *run);

/* The row of `other` to compare with a row of `run`, or null. Neither need be measured yet. */
const Row *counterpart_of(const Row *row, const BenchRun *run, const BenchRun *other);

/* Above 1 if `row` is the faster, whatever the unit. */
double speed_ratio(const Row *row, const Row *other);

/* Whether the two rows are too close to say which is the faster. */
bool is_within_noise(const Row *row, const Row *other);

/* ---- Saved runs: the JSON Lines that `tetro bench --format jsonl` writes ---- */

/* Reads what any release wrote. A NUL must follow the `size` bytes. */
bool parse_saved_run(const char *text, size_t size, BenchRun *run, Fault *fault);

/* The same, from a file. */
Failure read_saved_run(const char *path, BenchRun *run);

/* Prints every row of the first run: once if it is alone, or else once for each other run. */
void print_saved_runs(Output *output, const BenchRun *runs, size_t count);

#endif
