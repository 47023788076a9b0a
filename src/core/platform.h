/* Everything that POSIX does not offer, each with a portable fallback. */
#ifndef CORE_PLATFORM_H
#define CORE_PLATFORM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>

/* The CPUs that this process may run on; at least 1. */
uint32_t platform_cpu_count(void);

/* Hints that a large allocation is about to be filled. */
void platform_prefer_huge_pages(void *memory, size_t size);

/* Takes whole pages of a read-only file mapping out of the resident set. */
void platform_release_pages(const void *pages, size_t size);

/* Replaces whole mapped pages with zeros. Safe in a signal handler. */
bool platform_zero_pages(const void *pages, size_t size);

/* Stops malloc from reserving address space for each thread. Affects the whole process. */
void platform_share_one_heap(void);

/* Creates a file in `directory` that has no name until platform_name_file gives it one.
 * Returns -1 where the system or the file system cannot. */
int platform_open_nameless(const char *directory);
bool platform_name_file(int fd, const char *path);

struct timespec platform_modified(const struct stat *status);

/* Gives the open file the access control list of the one at `path`, or none if that has none. */
void platform_copy_acl(const char *path, int fd);

/* The CPU's model, or its architecture if that is all the system tells. */
void platform_cpu_name(char *name, size_t capacity);

#endif
