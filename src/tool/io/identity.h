/* Which file a path leads to, so that no command writes a file that it reads. */
#ifndef TOOL_IO_IDENTITY_H
#define TOOL_IO_IDENTITY_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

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
