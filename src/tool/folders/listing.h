/* Every file below a directory, in a hash table. Asking it whether a file exists costs no system
 * call, which matters because a small test takes only a few. */
#ifndef TOOL_FOLDERS_LISTING_H
#define TOOL_FOLDERS_LISTING_H

#include "lib/core/buffer.h"

#include <stdint.h>

/* Failures that have no errno value. */
enum {
    SPECIAL_FILE = -1,   /* a FIFO, a device or a socket */
    TOO_MANY_PATHS = -2, /* a directory that links lead to by more than MOST_PATHS paths */
    NO_INPUTS = -3,      /* a directory that stands for no input */
};

/* Directories that link to each other have a number of paths that grows as a factorial. This limit
 * bounds the walk, and still lets many groups of tests link to one directory of samples. */
enum { MOST_PATHS = 64 };

typedef struct {
    int error;      /* 0 for a regular file; else one of the above, or an errno value */
    uint8_t places; /* of an input, as in Entry; 0 for any other file */
    uint8_t visits; /* of a directory: how many paths have led to it */
    _Atomic bool is_answer_file;
    char path[];
} ListedFile;

/* All zero is an empty listing. */
typedef struct {
    Buffer files; /* pointers, in the order of adding until they are sorted */
    size_t count;
    ListedFile **slots; /* the same pointers, by the hash of the path */
    size_t slot_count;
} Listing;

/* Adds the files below the directory, following links. A directory that cannot be read is added
 * with its error. After one with TOO_MANY_PATHS, nothing more is added. Returns false if memory ran
 * out. */
bool listing_walk(Listing *listing, const char *directory);

/* Returns the file with this path, after adding it if it is new. Returns null if memory ran out. */
ListedFile *listing_add(Listing *listing, const char *path);

/* Returns null if there is no such file. */
ListedFile *listing_find(const Listing *listing, const char *path);

/* Moves the wanted files to the front, in byte order of their paths. Returns their number. */
size_t listing_sort(Listing *listing, bool (*wanted)(const ListedFile *file));

void listing_free(Listing *listing);

ALWAYS_INLINE ListedFile **files_of(const Listing *listing) {
    return listing->files.data;
}

#endif
