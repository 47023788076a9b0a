/* Decides which of a directory's files are inputs. docs/folders.md gives the rules. */
#ifndef TOOL_FOLDERS_FOLDER_RULES_H
#define TOOL_FOLDERS_FOLDER_RULES_H

#include "tool/folders/listing.h"

/* Sets `places` of each input, and `is_answer_file` of its answer file. Each path starts with the
 * directory's own, which has `root_length` bytes. Returns false if memory ran out. */
bool mark_inputs(Listing *listing, uint32_t root_length);

#endif
