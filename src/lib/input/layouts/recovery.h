/* Going on after an error in the rows layout: finds where the next grid starts. It is a pure step
 * from a state and a line to an action, which rows.c carries out. */
#ifndef LIB_INPUT_LAYOUTS_RECOVERY_H
#define LIB_INPUT_LAYOUTS_RECOVERY_H

#include "lib/core/compiler.h"

#include <stdbool.h>

enum { HEADER_CELLS = 2 };

/* A line of two numbers, which may be a header. */
typedef struct {
    uint64_t line;
    int64_t rows;
    int64_t cols;
} Header;

/* What a line that is not blank has, when it is not known to be a row. */
typedef struct {
    Header header; /* its number and first two values, which may be past 32 bits */
    int64_t count; /* of its numbers, or -1 if it has anything else */
    bool is_row;   /* all of them are cells */
    bool is_title;
} LineFacts;

typedef struct {
    Header announced; /* where the damaged record starts, and the rows that it has yet to show */
    bool allows_bad_row;
    bool as_announced; /* so whatever follows the announced rows is the next grid */
    /* If the line before was a bad row "R 2", it may be the header of two columns. This is R. */
    int64_t two_column_rows;
    Header candidate; /* to resume at; its line is 0 if there is none */
    int64_t candidate_rows;
} Recovery;

/* The state after each kind of error. A bad row is itself the first line to step over, since it may
 * be the header of the next grid. */
Recovery recover_from_stray_line(uint64_t line);
Recovery recover_from_header(Header header);
Recovery recover_from_row(Header header, int64_t rows_left);

typedef enum {
    PASS_OVER,
    PROPOSE_LINE,        /* as the candidate */
    RESUME_AT_CANDIDATE, /* the lines since then were its rows */
    RESUME_AT_LINE
} RecoveryAction;

/* Changes nothing but `state`. */
RecoveryAction recovery_step(Recovery *state, const LineFacts *line);

/* Whether the end of the input shows that the candidate starts a grid. */
bool recovery_ends_with_grid(const Recovery *state);

#endif
