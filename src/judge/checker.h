/* Judges a contestant's output as the stock checkers would. */
#ifndef JUDGE_CHECKER_H
#define JUDGE_CHECKER_H

#include "core/compiler.h"
#include "tetro.h"

#include <stdbool.h>
#include <stdio.h>

/* The values are testlib's exit codes. */
typedef enum { ACCEPTED = 0, WRONG_ANSWER = 1, WRONG_FORMAT = 2, JURY_FAULT = 3 } Outcome;

typedef struct {
    Outcome outcome;
    char message[1000]; /* one line, safe for a terminal */
} Verdict;

typedef enum {
    COMPARE_NUMBERS, /* as testlib's ncmp: every token must be a canonical 64-bit integer */
    COMPARE_WORDS    /* as Kattis's default validator: tokens are compared as text */
} Comparison;

PRINTF_LIKE(2) Verdict verdict_of(Outcome outcome, const char *format, ...);

Verdict judge_output(FILE *output, Comparison comparison, const tetro_result *results,
                     size_t count);

#endif
