/* Decides whether verify --update may replace a file. An answer file is known only by its name, so
 * it may be any file of the user's. */
#ifndef TOOL_VERIFY_OLD_ANSWERS_H
#define TOOL_VERIFY_OLD_ANSWERS_H

#include "tool/io/input_file.h"

/* Stands for a list of answers, so that two lists can be compared without keeping either. */
typedef struct {
    uint64_t count;
    uint64_t hash;
} Digest;

ALWAYS_INLINE void digest_add(Digest *digest, int64_t answer) {
    digest->count++;
    digest->hash = (digest->hash ^ (uint64_t)answer) * 0x9E3779B97F4A7C15;
    digest->hash ^= digest->hash >> 32;
}

/* Whether the open file holds the answers of this digest, in any spelling. */
bool holds_answers(InputFile *file, Digest expected);

/* Fails unless the file is absent, empty, or holds only answers, one a line. Sets `*has_answers` if
 * it holds any. */
Failure check_replaceable(const char *path, bool *has_answers);

/* Fails if `path` is a symbolic link, unless the input is one too, and the two lead to the input
 * and the answer file of one test. */
Failure check_link(const char *input_path, const char *path);

#endif
