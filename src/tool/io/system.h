/* System calls that need care, or that differ from one system to the next. */
#ifndef TOOL_IO_SYSTEM_H
#define TOOL_IO_SYSTEM_H

#include <dirent.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* Writes every byte, and waits on a non-blocking descriptor. Returns 0 or an errno value. */
int write_all(int fd, const char *bytes, size_t size);

/* Both ends are closed on exec, and the reading end is non-blocking. */
bool open_pipe(int ends[2]);

/* Closes the descriptor unless it is -1, and sets it to -1. */
void close_once(int *fd);

typedef enum { IN_OUR_GROUP, IN_OWN_GROUP } ProcessGroup;

/* Starts a program from the PATH, with `streams` as its standard ones and no signal blocked.
 * Returns 0 or an errno value. */
int system_spawn(pid_t *pid, char *const *command, const int streams[3], ProcessGroup group);

/* A pipe of this size lets one read fill a whole chunk. A larger one would gain little, and counts
 * against a quota that all of a user's pipes share. */
enum { INPUT_PIPE_BYTES = 256 << 10 };

/* If `fd` is a smaller pipe, asks for room for this many bytes. A signal handler may call it. */
void system_enlarge_pipe(int fd, int bytes);

/* Stops malloc from reserving address space for each thread. Affects the whole process. */
void system_share_one_heap(void);

/* Makes malloc map each large block, so that free gives it back to the system. */
void system_keep_large_blocks_apart(void);

/* Creates a file in `directory` that has no name until system_name_file gives it one.
 * Returns -1 where the system or the file system cannot. */
int system_open_nameless(const char *directory);
bool system_name_file(int fd, const char *path);

/* Makes a file or a directory durable. Returns 0 or an errno value. */
int system_sync_file(int fd);

/* Makes durable all that was written to the file system of `fd`. Returns false if that failed, or
 * if the system would not tell of a failure. */
bool system_sync_file_system(int fd);

/* Whether something is mounted on this very path. Returns false where the system does not tell. */
bool system_is_mounted(const char *path);

/* Whether readdir says that the entry is a regular file. Some file systems never say. */
bool system_is_regular(const struct dirent *entry);

/* Gives the open file the access control list of the one at `path`, or none if that has none. */
void system_copy_acl(const char *path, int fd);

#endif
