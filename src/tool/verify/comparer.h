/* Compares one input's results, as they come, with the answers in a file or in the input. */
#ifndef TOOL_VERIFY_COMPARER_H
#define TOOL_VERIFY_COMPARER_H

#include "tool/jobs/job.h"

typedef struct {
    Job *job;
    InputFile *file;        /* of answers; null if there is none */
    tetro_answers *answers; /* the reader of that file */
    tetro_status reading;

    tetro_event latest_result;
    bool awaits_answer;
    uint64_t mismatches;
    const char *status; /* for the input's record */
    Failure failure;    /* the first */
} Comparer;

/* The answers are then those recorded in the input, unless a file is given. */
Comparer comparer_for(Job *job);

/* The file may have failed already. The caller frees `answers`. */
void compare_with_file(Comparer *comparer, InputFile *file, tetro_input contents);

void compare_event(Comparer *comparer, const tetro_event *event);

/* Takes what input_solve returned. Errors outrank mismatches, which they may have caused. First
 * comes a failure to read or decompress the input, after which nothing in it can be believed. */
void finish_comparing(Comparer *comparer, const Failure *solving);

/* The file's own failure if it has one, and otherwise the reader's. */
Failure failure_of_answers(const InputFile *file, const tetro_answers *answers,
                           tetro_status reading);

#endif
