/* Every file below a directory, in a hash table. Asking it whether a file exists costs no system
 * call, which matters because a small test takes only five. */
#ifndef TOOL_FOLDERS_LISTING_H
#define TOOL_FOLDERS_LISTING_H

#include "lib/core/buffer.h"

#include <stdint.h>

/* Errors that have no errno value. */
enum {
    SPECIAL_FILE = -1,   /* a FIFO, a device or a socket */
    TOO_MANY_PATHS = -2, /* a directory that links lead to by more than MOST_PATHS paths */
    NO_INPUTS = -3,      /* a directory that has no input */
};

/* If n directories link to each other, there are over n! paths through them. This limit keeps the
 * walk short, and still lets many groups of tests link to one directory of samples. */
enum { MOST_PATHS = 64 };

/* A file that was found in a directory, or named on the command line. */
typedef struct {
    const char *path;
    const struct Listing *listing; /* that it was found in; or null */
    uint32_t root_length;          /* of the listed directory's path, with which this one starts */
    int16_t error;                 /* 0 for a regular file; else as above, or an errno value */
    uint8_t candidates;            /* for an input: the Candidate bits of answer_file.h */
    uint8_t first_listed; /* the first of those that the listing has; or 0 if none is known */
    bool named;           /* on the command line */
    bool streams;         /* it is standard input, or a FIFO or device that was named */
    _Atomic bool is_answer_file;
} Entry;

/* A slot holds the hash too, so that a search passes other files without a cache miss for each. */
typedef struct {
    uint32_t hash;
    uint32_t number; /* of the entry, from 1; 0 in an empty slot */
} Slot;

typedef struct Listing {
    Buffer entries;
    size_t count;
    Buffer paths; /* of the entries, one after another; a malloc for each would be slower */
    size_t paths_size;
    uint32_t root_length;
    Slot *slots; /* the hash table, with linear probing */
    size_t slot_count;
    Entry **selection; /* what listing_select chose */
} Listing;

/* Fills a zeroed listing, following links. A directory that cannot be read gets an entry with its
 * error. An entry with TOO_MANY_PATHS is the only one. Returns false if memory ran out. */
bool listing_walk(Listing *listing, const char *directory);
void listing_free(Listing *listing);

/* Returns null if there is no such file. */
Entry *listing_find(const Listing *listing, const char *path);

/* Puts the wanted entries in `selection`, in byte order of their paths. Returns their number. */
size_t listing_select(Listing *listing, bool (*wanted)(const Entry *file));

ALWAYS_INLINE Entry *listed_at(const Listing *listing, size_t index) {
    return (Entry *)listing->entries.data + index;
}

/* ---- Which of the files are inputs ---- */

/* Sets `candidates` of each input, and `is_answer_file` of its answer file. Returns false if memory
 * ran out. */
bool mark_inputs(Listing *listing);

/* An entry whose error may hide tests counts as an input too, so that the error is reported. */
bool is_input(const Entry *file);

/* Whether it is marked neither as an input nor as an answer file. */
bool is_other_file(const Entry *file);

#endif
