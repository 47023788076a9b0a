/* The byte-strict check of one judge test. */
#ifndef JUDGE_VALIDATOR_H
#define JUDGE_VALIDATOR_H

#include "input/cutter.h"
#include "simd/routines.h"

typedef struct {
    Range sides;
    Range cells;
    bool crlf;
} Rules;

#define JUDGE_RULES ((Rules){.sides = {4, 500}, .cells = {1, 1000}})

/* Set `rules` and `routines`, and zero the rest. It can be reused. */
typedef struct {
    Rules rules;
    const Routines *routines;
    Buffer text;
    Buffer cells;

    uint64_t line; /* the number of lines that have passed */
    uint64_t rows;
    uint64_t cols;
} Validator;

/* Returns false with the first rule that the test breaks, or with the failure to read it. */
bool validate_test(Validator *validator, Source source, Fault *fault);

void validator_free(Validator *validator);

#endif
