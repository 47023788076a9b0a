/* Compares one input's results, as they come, with the answers in its answer file. If it has none,
 * the answers recorded in the input are used. */
#ifndef TOOL_VERIFY_COMPARER_H
#define TOOL_VERIFY_COMPARER_H

#include "tool/folders/answer_file.h"
#include "tool/jobs/job.h"

typedef struct {
    Job *job;
    Candidate candidate;    /* which one the answer file is; NO_CANDIDATE if there is none */
    tetro_answers *answers; /* the reader of that file; null if it could not be opened */

    tetro_event latest_result;
    bool awaits_answer;
    uint64_t mismatches;
    const char *status; /* for the input's record */
    Failure failure;    /* the first */

    InputFile file;
    char path[PATH_CAPACITY]; /* of the answer file; if there is none, the one to be made */
} Comparer;

/* Opens the job's answer file; if that fails, `failure` is set. Returns null if the job's input has
 * failed or memory ran out, after printing the job's record. */
Comparer *comparer_new(Job *job, Expected expected);
void comparer_free(Comparer *comparer);

void compare_event(Comparer *comparer, const tetro_event *event);

/* Takes what input_solve returned. Errors outrank mismatches, which they may have caused. First
 * comes a failure to read or decompress the input, after which nothing in it can be believed. */
void finish_comparing(Comparer *comparer, const Failure *solving);

/* Returns null at the end of the file, or after setting its `failure`. */
const tetro_answer *read_answer(InputFile *file, tetro_answers *answers);

#endif
