/* The inputs that the command line stands for. */
#ifndef TOOL_FOLDERS_INPUTS_H
#define TOOL_FOLDERS_INPUTS_H

#include "tool/folders/listing.h"
#include "tool/io/messages.h"

typedef struct {
    Buffer entries;
    size_t count;
    Listing *listings; /* one for each argument that is a directory */
    size_t listing_count;
} PathList;

/* An empty list of paths stands for standard input. A directory stands for the inputs below it, in
 * byte order. Returns false if memory ran out. Free the list either way. */
bool list_paths(char *const *paths, size_t count, PathList *list);
void path_list_free(PathList *list);

ALWAYS_INLINE const Entry *entry_at(const PathList *list, size_t index) {
    return (const Entry *)list->entries.data + index;
}

/* For an entry with an error. */
Failure failure_of_entry(const Entry *entry);

/* The size of all the files, or 0 if one is a stream. It costs a system call for each. */
uint64_t total_size(const PathList *list);

/* The end of a summary line: how many files in the directories were neither inputs nor their answer
 * files, and the first of them. Empty if there were none. */
Description describe_other_files(const PathList *list);

typedef enum { IGNORES_ANSWERS, READS_ANSWERS, WRITES_ANSWERS } AnswerUse;

/* `report` is null for standard output. Says what is wrong, unless it returns EXIT_OK. */
ExitCode refuse_clashes(const PathList *inputs, const char *report, AnswerUse use);

#endif
