/* The outcome of one run of the program under test. It takes a fixed amount of memory, however much
 * the program printed. */
#ifndef TOOL_STRESS_PROGRAM_RUN_H
#define TOOL_STRESS_PROGRAM_RUN_H

#include "tetro.h"

#include <stdbool.h>

/* A run of bytes between blanks, as in Kattis's default validator. */
typedef struct {
    char text[24]; /* cut short if it is longer than any sum */
    size_t size;
} PrintedWord;

/* A summary of one output stream. All zero means that nothing was printed. */
typedef struct {
    uint64_t total; /* in bytes */
    uint32_t words; /* counted up to 2 */
    bool in_word;
    PrintedWord first_word;
    PrintedWord last_word;
    char start[1024]; /* the text from the first word on, with each NUL stored as 0xFF */
    size_t start_size;
} Printed;

void printed_append(Printed *printed, const char *bytes, size_t size);

/* Cuts `start` to at most `most` bytes, and drops any blanks at its end. */
void printed_trim(Printed *printed, size_t most);

/* Whether the text is this sum, written as the judge would write it. */
bool text_is_sum(const char *text, int64_t sum);

/* Whether the word is this sum, perhaps with a label before it, as in max=19. */
bool word_ends_in_sum(const PrintedWord *word, int64_t sum);

/* Whether there is a second word, or a first that is longer than any sum. */
bool printed_is_more_than_a_sum(const Printed *printed);

/* Whether there is so much output that the program should be stopped. */
bool printed_is_endless(const Printed *printed);

typedef enum { VERDICT_OK, VERDICT_WRONG, VERDICT_CRASH, VERDICT_TIMEOUT } RunVerdict;

typedef struct {
    RunVerdict verdict;
    uint64_t index; /* of the grid in its series */
    uint32_t rows;
    uint32_t cols;
    tetro_result best; /* the right answer */
    bool answered;     /* it exited with 0 and printed one integer, which is `answer` */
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
