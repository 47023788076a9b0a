/* Which file a path leads to, so that no command writes a file that it reads. */
#ifndef TOOL_IO_IDENTITY_H
#define TOOL_IO_IDENTITY_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

/* A file, or a name in a directory. All zero is no regular file, and is the same file as nothing:
 * a device may be both read and written. */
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

bool is_file(FileId id);
bool same_file(FileId a, FileId b);
int compare_file_ids(FileId a, FileId b);

#endif
