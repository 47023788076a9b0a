/* What one run of the program came to, in bounded memory however much it printed. */
#ifndef TOOL_STRESS_PROGRAM_RUN_H
#define TOOL_STRESS_PROGRAM_RUN_H

#include "tetro.h"

#include <stdbool.h>

/* Words are what Kattis's default validator takes them to be. */
typedef struct {
    char text[24]; /* cut short if it is longer than any sum */
    size_t size;
} PrintedWord;

/* All zero means that nothing was printed. */
typedef struct {
    uint64_t total;
    uint32_t words; /* counted up to 2 */
    bool in_word;
    PrintedWord first_word;
    PrintedWord last_word;
    char start[1024]; /* from the first word on; a NUL is kept as a byte that is not UTF-8 */
    size_t start_size;
} Printed;

void printed_take(Printed *printed, const char *bytes, size_t size);

/* Cuts the start to at most `most` bytes, and drops the blanks that then end it. */
void printed_trim(Printed *printed, size_t most);

/* Whether the word is this sum, written as the judge would write it. */
bool word_is_sum(const PrintedWord *word, int64_t sum);

/* The same, but a label may be joined to it, as in max=19. */
bool word_ends_in_sum(const PrintedWord *word, int64_t sum);

/* Whether there is a second word, or a first that is longer than any sum. */
bool printed_is_more_than_a_sum(const Printed *printed);

/* Whether there is so much that the program is to be stopped. */
bool printed_is_endless(const Printed *printed);

typedef enum { VERDICT_OK, VERDICT_WRONG, VERDICT_CRASH, VERDICT_TIMEOUT } RunVerdict;

typedef struct {
    RunVerdict verdict;
    uint32_t rows; /* of the grid */
    uint32_t cols;
    tetro_result best;
    bool answered; /* it ended well and printed one integer, which is `answer` */
    int64_t answer;
    bool read_input;  /* it was seen to read from its standard input */
    bool endless;     /* it was stopped for printing without end */
    bool out_of_time; /* it was stopped at the time limit, endless or not */
    double seconds;
    int exit_code; /* of a crash with no signal */
    int signal;
    Printed output;
    Printed errors;
} ProgramRun;

/* Gives the run its verdict, once the program has ended with this wait status. */
void judge_run(ProgramRun *run, int status);

static inline bool is_too_low(const ProgramRun *run) {
    return run->answered && run->answer < run->best.sum;
}

#endif
