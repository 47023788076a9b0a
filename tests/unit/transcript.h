/* Solves a batch in a chosen way, and writes down all that happened, so that ways can be compared.
 * The fuzzers use it too. */
#ifndef TESTS_TRANSCRIPT_H
#define TESTS_TRANSCRIPT_H

#include "lib/batch/solver.h"

/* A growing string. Call text_clear on a zeroed one before reading it. */
typedef struct {
    char *bytes;
    size_t size;
    size_t capacity;
} Text;

void text_clear(Text *text);
void text_append(Text *text, const void *bytes, size_t size);
PRINTF_LIKE(2) void text_printf(Text *text, const char *format, ...);

/* One way to solve a batch. The events must not depend on the fields after the options. */
typedef struct {
    tetro_options options;
    size_t chunk_bytes; /* 0 keeps the usual sizes; any other also starts threads at once */
    size_t read_bytes;  /* the most that a read gives; 0 means tetro_solve_buffer */
    size_t split_at;    /* no read crosses this offset, and the input seems to pause there */
} Way;

tetro_solver *solver_for(const Way *way);

/* The transcript has one line for each event, then one for how the run ended:
 *   1@1 4x4 = 10 J 2,1 3,1 3,2 3,3      grid@line, and the result
 *   1@7 answer 10
 *   2@6 error 9:6 row 3 has 3 cells, expected 4
 *   note 1:1 skipping ...
 *   end: bad data */
tetro_status transcribe_with(tetro_solver *solver, const Way *way, const void *input, size_t size,
                             Text *transcript);
tetro_status transcribe(const Way *way, const void *input, size_t size, Text *transcript);

void write_result(Text *text, const tetro_result *result);

#endif
