/* The figures of one run of `tetro bench`, and how its rows are matched with another run's. */
#ifndef TOOL_BENCH_FIGURES_H
#define TOOL_BENCH_FIGURES_H

#include "lib/core/buffer.h"

enum { WORD_CAPACITY = 32, NAME_CAPACITY = 256, FIRST_PATH_CAPACITY = 4096 };

/* A solver never uses more threads than this, and a run counts no more CPUs. */
enum { MOST_THREADS = 64 };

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
    Buffer rows;
    size_t count;
} BenchRun;

ALWAYS_INLINE Row *row_at(const BenchRun *run, size_t index) {
    return (Row *)run->rows.data + index;
}

/* Returns false if memory ran out. */
bool add_row(BenchRun *run, const Row *row);

/* The row with the same work, shape, unit, instruction set and threads as `like`, or null. */
const Row *find_row(const BenchRun *run, const Row *like);

/* Of the rows that differ from `like` only in their threads, the one with the most; or null. */
const Row *find_most_threads(const BenchRun *run, const Row *like);

/* The run's default instruction set. If no row is marked as the default, it is the widest. */
const char *leading_isa(const BenchRun *run);

/* The row of `other` to compare with a row of `run`, or null. Neither need be measured yet. */
const Row *counterpart_of(const Row *row, const BenchRun *run, const BenchRun *other);

/* Above 1 if `row` is the faster, whatever the unit. */
double speed_ratio(const Row *row, const Row *other);

bool is_within_noise(const Row *row, const Row *other);

#endif
