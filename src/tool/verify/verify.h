/* The parts of verify. A Comparer compares one input's results, as they come, with the answers in
 * its answer file. If it has none, the answers recorded in the input are used. */
#ifndef TOOL_VERIFY_VERIFY_H
#define TOOL_VERIFY_VERIFY_H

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

/* verify --update: writes one input's answer file, unless it is right or must not be replaced.
 * Prints the job's record, unless it stages a file. The run then prints it after the commit. */
void update_file(Job *job);

/* ---- The old answer file. It is known only by its name, so it may be any file. ---- */

/* Stands for a list of answers, so that two lists can be compared without keeping either. */
typedef struct {
    uint64_t count;
    uint64_t hash;
} Digest;

/* The multiplier is 2^64 divided by the golden ratio, which spreads each bit over the others. */
ALWAYS_INLINE void digest_add(Digest *digest, int64_t answer) {
    digest->count++;
    digest->hash = (digest->hash ^ (uint64_t)answer) * 0x9E3779B97F4A7C15;
    digest->hash ^= digest->hash >> 32;
}

/* Whether the open file holds the answers of this digest, with or without labels and comments. */
bool holds_answers(InputFile *file, Digest expected);

/* Fails unless the input's answer file, at `path`, is absent, empty, or holds only answers, one a
 * line. Sets `*has_answers` if it holds any. A symbolic link fails too, unless the input is also
 * one, and the two lead to the input and the answer file of one test. */
Failure check_replaceable(const InputFile *input, const char *path, bool *has_answers);

#endif
