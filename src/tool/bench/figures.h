/* The figures of one run of `tetro bench`: this one, or one that was saved. */
#ifndef TOOL_BENCH_FIGURES_H
#define TOOL_BENCH_FIGURES_H

#include "lib/core/buffer.h"

enum { WORD_CAPACITY = 32, NAME_CAPACITY = 256 };

#define BYTES_A_SECOND "bytes/s"
#define CELLS_A_SECOND "cells/s"
#define SECONDS_A_GRID "s"

/* The `isa` of a row that no instruction set of ours has a part in. */
#define NO_ISA "libc"

typedef struct {
    char work[WORD_CAPACITY];
    uint32_t rows; /* both are 0 if shapes vary */
    uint32_t cols;
    char isa[WORD_CAPACITY];
    uint32_t threads;
    char unit[WORD_CAPACITY];
    bool is_default; /* auto picks its set */
    double q1;
    double median;
    double q3;
    const char *about; /* a few words for the table; null in a saved run */
    bool of_headline;  /* its work is the headline's; false in a saved run */
} Row;

/* All zero is a run with no rows. */
typedef struct {
    char version[NAME_CAPACITY];
    char cpu[NAME_CAPACITY];
    char compiler[NAME_CAPACITY];
    char arch[WORD_CAPACITY]; /* this and the next are not known of release 1.0.0 */
    uint32_t cpus;
    size_t rounds;
    const char *path; /* this and the next two are of the user's files: the first PATH, or null */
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

/* The row with the same work, shape, unit, set and threads, or null. */
const Row *find_row(const Figures *figures, const Row *like);

/* The most threads of any row with the same work, shape, unit and set; 0 if there is none. */
uint32_t most_threads(const Figures *figures, const Row *like);

/* The set that stands for the run: the default, or if no row says that it is, the widest. */
const char *leading_isa(const Figures *figures);

#endif
