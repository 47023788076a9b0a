/* Compares one input's results, as they come, with the answers in its answer file. If it has none,
 * the answers recorded in the input are used. */
#ifndef TOOL_VERIFY_COMPARER_H
#define TOOL_VERIFY_COMPARER_H

#include "tool/folders/answer_file.h"
#include "tool/jobs/job.h"

typedef struct {
    Job *job;
    Candidate candidate; /* which one the answer file is; NO_CANDIDATE if there is none */
    InputFile file;
    tetro_answers *answers; /* reads the file; null if there is none, or it could not be opened */

    tetro_event latest_result;
    bool awaits_answer;
    uint64_t mismatches;
    const char *status; /* for the input's record */
    Failure failure;    /* the first */

    char path[PATH_CAPACITY]; /* of the answer file; if there is none, of the one to be made */
} Comparer;

/* Opens the job's answer file. Sets `failure` if that fails, or the input has failed already. */
void comparer_open(Comparer *comparer, Job *job, Expected expected);
void comparer_close(Comparer *comparer);

void compare_event(Comparer *comparer, const tetro_event *event);

/* Takes what input_solve returned. Errors outrank mismatches, which they may have caused. First
 * comes a failure to read or decompress the input, after which nothing in it can be believed. */
void finish_comparing(Comparer *comparer, const Failure *solving);

/* These wrap the library's reader of answers, and keep any error in the file's `failure`. Both
 * return null after an error, and read_answer does so at the end of the file too. */
tetro_answers *start_answers(InputFile *file, tetro_input contents);
const tetro_answer *read_answer(InputFile *file, tetro_answers *answers);

#endif
