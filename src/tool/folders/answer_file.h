/* Finds an input's answer file. verify and verify --update both go by this one rule. */
#ifndef TOOL_FOLDERS_ANSWER_FILE_H
#define TOOL_FOLDERS_ANSWER_FILE_H

#include "tool/folders/inputs.h"
#include "tool/io/input_file.h"
#include "tool/io/paths.h"

/* Such an input was recognised by its partner, and can have no other answer file. */
ALWAYS_INLINE bool needs_partner(const Entry *input) {
    return input->places == WORD_PARTNER || input->places == SUFFIX_PARTNER;
}

/* Returns false if the input has no such place. */
bool name_answer_file(const Entry *input, Place place, char path[PATH_CAPACITY]);

/* Opens the first file that exists and is not passed over, in the places after `after`. So with
 * NO_PLACE, it opens the answer file. Returns the place, or NO_PLACE if there is no such file.
 * Otherwise `file` is open or has failed, and must be closed. It keeps a pointer to `path`. */
Place open_answer_file(const Entry *input, Place after, Expected expected, char path[PATH_CAPACITY],
                       InputFile *file);

/* The file that --update makes for an input that has none. The path is empty if it is too long. */
void name_new_answer_file(const Entry *input, char path[PATH_CAPACITY]);

/* The input's answer file if it has one, or else the new one. */
void name_updated_file(const Entry *input, char path[PATH_CAPACITY]);

/* Looks for NAME.in, compressed or not, beside the file. Without a listing, it looks on the disk.
 */
bool find_in_file(const Listing *listing, const char *sibling, char path[PATH_CAPACITY]);

#endif
