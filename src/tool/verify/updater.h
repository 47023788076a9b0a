/* verify --update: writes one input's answer file, unless it is right or must not be replaced. */
#ifndef TOOL_VERIFY_UPDATER_H
#define TOOL_VERIFY_UPDATER_H

#include "tool/jobs/job.h"

/* Prints the job's record, unless it stages a file. The run then prints it after the commit. */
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
