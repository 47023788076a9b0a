/* The figures of one run of `tetro bench`, and how they stand beside another run's. */
#ifndef TOOL_BENCH_FIGURES_H
#define TOOL_BENCH_FIGURES_H

#include "lib/core/buffer.h"

enum { WORD_CAPACITY = 32, NAME_CAPACITY = 256, FIRST_PATH_CAPACITY = 4096 };

#define BYTES_A_SECOND "bytes/s"
#define CELLS_A_SECOND "cells/s"
#define SECONDS_A_GRID "s"

/* The `isa` of a row that uses none of the library's instruction sets. */
#define NO_ISA "libc"

/* The text of a saved run may be anything, so it must be escaped wherever it is shown. */
typedef struct {
    char work[WORD_CAPACITY];
    uint32_t rows; /* this and the next are 0 if shapes vary */
    uint32_t cols;
    char isa[WORD_CAPACITY];
    uint32_t threads;
    char unit[WORD_CAPACITY];
    bool is_default; /* whether `auto` picks its set */
    double q1;
    double median;
    double q3;
} Row;

/* All zero is a run with no rows. What a saved run does not say stays empty, or 0. */
typedef struct {
    const char *saved_in; /* the file that it was read from; null if it is measured here */
    char version[NAME_CAPACITY];
    char cpu[NAME_CAPACITY];
    char compiler[NAME_CAPACITY];
    char arch[WORD_CAPACITY];
    uint32_t cpus;
    uint32_t rounds;
    bool marks_default;             /* release 1.0.0 did not set `is_default` */
    char path[FIRST_PATH_CAPACITY]; /* this and the next two are of the user's own files */
    uint64_t files;
    uint64_t bytes;
    Buffer rows;
    size_t count;
} Figures;

ALWAYS_INLINE Row *row_at(const Figures *figures, size_t index) {
    return (Row *)figures->rows.data + index;
}

/* Returns false if memory ran out. */
bool add_row(Figures *figures, const Row *row);

/* Whether they have the same work, shape and unit. */
bool is_same_work(const Row *a, const Row *b);

/* Whether they differ in nothing but their threads and figures. */
bool is_same_curve(const Row *a, const Row *b);

/* The row with the same work, shape, unit, set and threads, or null. */
const Row *find_row(const Figures *figures, const Row *like);

/* The most threads of any row on the same curve; 0 if there is none. */
uint32_t most_threads(const Figures *figures, const Row *like);

/* The set that stands for the run: the default, or if no row says that it is, the widest. */
const char *leading_isa(const Figures *figures);

/* Whether the row is of the `leading` set, or of none. */
bool stands_for_run(const Row *row, const char *leading);

/* The headline's work is text to answers on large grids, or else the user's files. */
bool is_headline_work(const Row *row);

/* The headline's work with the leading set and one thread, or null. */
const Row *headline_row(const Figures *figures);

/* How fast one thread reads the headline's text and does nothing with it, or null. */
const Row *reading_row(const Figures *figures);

/* The row of `other` to set beside a row of `run`, or null. It needs no figures. */
const Row *counterpart_of(const Row *row, const Figures *run, const Figures *other);

/* Above 1 if `row` is the faster, whatever the unit. */
double speed_ratio(const Row *row, const Row *other);

bool is_within_noise(const Row *row, const Row *other);

#endif
