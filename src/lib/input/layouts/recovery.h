/* Finds where the next grid starts after an error in the rows layout, for --keep-going. It is a
 * state machine with no side effects: rows.c carries out the action that it returns for a line. */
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

/* What is known of a line that is not blank, before it is decided what the line means. */
typedef struct {
    Header header; /* its line number and first two values, which may be past 32 bits */
    int64_t count; /* of its numbers, or -1 if it has anything else */
    bool is_row;   /* all of its numbers are valid cells */
    bool is_title;
} LineFacts;

typedef struct {
    Header announced;    /* the damaged grid's header, with `rows` counting down as they pass */
    bool allows_bad_row; /* one row of the wrong width does not yet discredit that header */
    bool as_announced;   /* the lines fit that header, so the next grid follows its rows */
    /* If the line before was a bad row "R 2", it may be the header of two columns. This is R. */
    int64_t two_column_rows;
    Header candidate;       /* a line that may be the next header; its line is 0 if there is none */
    int64_t candidate_rows; /* the rows that have followed it */
} Recovery;

/* The state after each kind of error. A bad row is itself the first line to step over, since it may
 * be the header of the next grid. */
Recovery recover_from_stray_line(uint64_t line);
Recovery recover_from_header(Header header);
Recovery recover_from_row(Header header, int64_t rows_left);

typedef enum {
    PASS_OVER,
    PROPOSE_LINE,        /* this line is the new candidate */
    RESUME_AT_CANDIDATE, /* the candidate is a header, and the lines since were its rows */
    RESUME_AT_LINE
} RecoveryAction;

RecoveryAction recovery_step(Recovery *state, const LineFacts *line);

/* Whether the end of the input shows that the candidate starts a grid. */
bool recovery_ends_with_grid(const Recovery *state);

#endif
