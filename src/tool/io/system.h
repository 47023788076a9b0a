/* What the tool needs beyond POSIX, each with a portable fallback. */
#ifndef TOOL_IO_SYSTEM_H
#define TOOL_IO_SYSTEM_H

#include <dirent.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>

/* Stops malloc from reserving address space for each thread. Affects the whole process. */
void system_share_one_heap(void);

/* Creates a file in `directory` that has no name until system_name_file gives it one.
 * Returns -1 where the system or the file system cannot. */
int system_open_nameless(const char *directory);
bool system_name_file(int fd, const char *path);

/* Makes durable all that was written to the file system of `fd`. Returns false if it cannot. */
bool system_sync_file_system(int fd);

/* Returns false unless the listing itself says so. */
bool system_is_regular(const struct dirent *entry);

/* Gives the open file the access control list of the one at `path`, or none if that has none. */
void system_copy_acl(const char *path, int fd);

#endif
