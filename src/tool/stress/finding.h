/* A failure, and the steps that make it useful: shrinking, explaining and printing. */
#ifndef TOOL_STRESS_FINDING_H
#define TOOL_STRESS_FINDING_H

#include "tool/stress/runner.h"

typedef struct {
    Board board; /* with room for any test of the suite */
    Run run;
    uint32_t first_rows; /* the shape before shrinking */
    uint32_t first_cols;
    bool flaky;
    uint32_t missing;   /* a bit for each index that tetro_orientation_name takes */
    char reasons[2048]; /* sentences, one a line */
} Finding;

/* Replaces the grid with the simplest that is found to get the same verdict, within the runner's
 * budget. */
void shrink(Runner *runner, Finding *finding);

/* For a wrong number: makes experiments, and adds only what they show. `spare` is a board to work
 * on, as roomy as the finding's. */
void diagnose(Runner *runner, Finding *finding, Board *spare);

/* The part of that for an answer that is too high. */
void diagnose_excess(Runner *runner, Finding *finding, Board *spare);

PRINTF_LIKE(2) void add_reason(Finding *finding, const char *format, ...);

typedef struct {
    char text[112];
} CellList;

/* As in: (0,1) (0,2) (1,0) (3,3) */
CellList list_quad(const Board *board, const Quad *quad);

void print_finding(Output *output, const Finding *finding, const Runner *runner);
void print_finding_json(Output *output, const Finding *finding, const Runner *runner);

#endif
