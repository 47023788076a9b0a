/* Decides which of a directory's files are inputs. */
#ifndef TOOL_FOLDERS_FOLDER_RULES_H
#define TOOL_FOLDERS_FOLDER_RULES_H

#include "tool/folders/listing.h"

/* Sets `candidates` of each input, and `is_answer_file` of its answer file. Returns false if memory
 * ran out. */
bool mark_inputs(Listing *listing);

/* An entry whose error may hide tests counts as an input too, so that the error is reported. */
bool is_input(const Entry *file);

/* Whether it is marked neither as an input nor as an answer file. */
bool is_other_file(const Entry *file);

#endif
