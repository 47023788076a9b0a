/* Finds an input's answer file. verify and verify --update both go by this one rule. */
#ifndef TOOL_FOLDERS_ANSWER_FILE_H
#define TOOL_FOLDERS_ANSWER_FILE_H

#include "tool/folders/listing.h"
#include "tool/io/input_file.h"

/* The paths that an answer file may have, in order of preference. Each is a bit, so that an input
 * can have a set of them. */
typedef enum {
    NO_CANDIDATE = 0,
    NAME_ANS = 1,
    NAME_OUT = 2,
    NAME_SOL = 4,
    WORD_PARTNER = 8,    /* as in/1.txt has out/1.txt */
    SUFFIX_PARTNER = 16, /* as 01 has 01.a */
} Candidate;

enum { SIBLINGS = NAME_ANS | NAME_OUT | NAME_SOL, PARTNERS = WORD_PARTNER | SUFFIX_PARTNER };

/* Such an input was recognised by its partner, and can have no other answer file. */
ALWAYS_INLINE bool needs_partner(const Entry *input) {
    return input->candidates == WORD_PARTNER || input->candidates == SUFFIX_PARTNER;
}

/* Returns false if the input cannot have that candidate. */
bool name_candidate(const Entry *input, Candidate candidate, char path[PATH_CAPACITY]);

/* The same, but also false if the input's listing has no such file. */
bool may_have_candidate(const Entry *input, Candidate candidate, char path[PATH_CAPACITY]);

/* Opens the first candidate after `after` that exists and is not passed over. So with NO_CANDIDATE,
 * it opens the answer file. Returns NO_CANDIDATE if there is none. Otherwise `file` is open or has
 * failed, and must be closed. It keeps a pointer to `path`. */
Candidate open_answer_file(const Entry *input, Candidate after, Expected expected,
                           char path[PATH_CAPACITY], InputFile *file);

/* The file that --update makes for an input that has none. The path is empty if it is too long. */
void name_new_answer_file(const Entry *input, char path[PATH_CAPACITY]);

/* The input's answer file if it has one, or else the new one. */
void name_updated_file(const Entry *input, char path[PATH_CAPACITY]);

/* Looks for the path, and then for it with each compression suffix. `path` is left at the file that
 * was found. A null listing stands for the disk. */
bool find_plain_or_compressed(const Listing *listing, char path[PATH_CAPACITY]);

/* The same for the NAME.in beside a file. */
bool find_in_file(const Listing *listing, const char *path, char in_file[PATH_CAPACITY]);

/* Whether an input such as a.txt has an a.in beside it that is another file, and so owns a.ans. */
bool find_other_in_file(const char *path, char in_file[PATH_CAPACITY]);

typedef enum {
    START_UNREADABLE,
    START_NUMBER,   /* after any byte-order mark and blanks */
    START_LABEL,    /* "#1", "Case #1" or "Case 1" */
    START_PREAMBLE, /* only blanks, if anything; or comment lines before a number or a label */
    START_BINARY,   /* compressed data, or a .npy array */
    START_OTHER,
} FileStart;

/* Takes a regular file, or -1 for one that could not be opened. It leaves the position alone. */
FileStart start_of_file(int fd);

#endif
