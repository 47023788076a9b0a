/* The inputs that the command line stands for. */
#ifndef TOOL_FOLDERS_INPUTS_H
#define TOOL_FOLDERS_INPUTS_H

#include "tool/folders/listing.h"
#include "tool/io/messages.h"

/* Where an input's answer file may be, in order of preference. Each is a bit, so that an input can
 * have a set of them. */
typedef enum {
    NO_PLACE = 0,
    NAME_ANS = 1,
    NAME_OUT = 2,
    NAME_SOL = 4,
    WORD_PARTNER = 8,    /* as in/1.txt has out/1.txt */
    SUFFIX_PARTNER = 16, /* as 01 has 01.a */
} Place;

enum { SIBLINGS = NAME_ANS | NAME_OUT | NAME_SOL, PARTNERS = WORD_PARTNER | SUFFIX_PARTNER };

typedef struct {
    const char *path;
    const Listing *listing; /* of the directory in which it was found; or null */
    uint32_t root_length;   /* of that directory's path, with which this one starts */
    int error;              /* as in ListedFile */
    uint32_t places;        /* where its answer file may be */
    bool named;             /* on the command line, and not found in a directory */
    bool
        streams; /* standard input, a FIFO or a device, which is opened only after earlier inputs */
} Entry;

typedef struct {
    Buffer entries;
    size_t count;
    Listing *listings; /* one for each argument; empty unless that is a directory */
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

#endif
