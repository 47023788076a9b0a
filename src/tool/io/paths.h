/* Builds paths from other paths, and finds which file a path leads to. */
#ifndef TOOL_IO_PATHS_H
#define TOOL_IO_PATHS_H

#include "lib/core/compiler.h"

#include <stdbool.h>
#include <sys/stat.h>

enum { PATH_CAPACITY = 4096 };

/* The length of the path up to and including its last slash; 0 for a bare name. */
int directory_length(const char *path);

typedef struct {
    char path[PATH_CAPACITY + 2];
} Directory;

/* The directory that holds the file: "a/." for "a/b", and "." for "b". */
Directory directory_of(const char *path);

/* ".gz" and the like. */
extern const char *const compression_suffixes[4];
bool has_compression_suffix(const char *path);

/* The length of the path without such a suffix. The next five functions drop the suffix first, so
 * they treat a.in.gz as a.in. */
size_t plain_length(const char *path);

/* The length of the path without its last extension. */
size_t stem_length(const char *path);

bool has_extension(const char *path, const char *extension);

/* The path with its last extension replaced. Returns false if the result is too long. */
bool name_sibling(char sibling[PATH_CAPACITY], const char *path, const char *extension);

/* The path with `suffix` added; `result` may be `path`. Returns false if it is too long. */
bool name_with_suffix(char result[PATH_CAPACITY], const char *path, const char *suffix);

/* The path with each word "in" or "inp" changed to "out", and "input" to "output", apart from those
 * in its first `kept` bytes. Returns false if it has no such word, or the result is too long. */
bool name_with_output_words(char result[PATH_CAPACITY], const char *path, size_t kept);

/* Whether the path is below /proc or /dev/fd, where a link may stand for an open file. */
bool names_a_descriptor(const char *path);

/* Sets `path` to where the symbolic links from `start` end, whether or not a file exists there.
 * Returns 0 or an errno value. */
int follow_links(char path[PATH_CAPACITY], const char *start);

/* ---- Which file a path leads to, so that no command writes a file that it reads ---- */

/* Identifies a regular file, or a name in a directory. It is all zero for anything else, such as a
 * terminal. same_file is false for those, since a run may safely both read and write one. */
typedef struct {
    uint64_t device;
    uint64_t inode;     /* of the file, or of the directory that holds the name */
    uint64_t name_hash; /* 0 for a file */
} FileId;

FileId id_of_status(const struct stat *status);

/* Of a file that exists. "-" is standard input. */
FileId id_of_input(const char *path);

/* Of the file that writing there would replace or make. Null is standard output. */
FileId id_of_output(const char *path);

/* Of the name in its directory, after following links. Hard links to one file differ in this. */
FileId id_of_name(const char *path);

/* FNV-1a, with the upper half folded into the lower. `hash` is 0, or that of earlier text. */
uint64_t hash_text(uint64_t hash, const char *text);

bool is_file(FileId id);
bool same_file(FileId a, FileId b);
int compare_file_ids(FileId a, FileId b);

#endif
