/* What the library needs beyond POSIX, each with a portable fallback. */
#ifndef LIB_CORE_PLATFORM_H
#define LIB_CORE_PLATFORM_H

#include <stddef.h>
#include <stdint.h>

/* The CPUs that this process may run on; at least 1. */
uint32_t platform_cpu_count(void);

/* The smallest quota of this process's control group and those above it, in CPUs, rounded up, or
 * UINT32_MAX if none can be read. `root` goes before each path, and is empty except in tests. */
uint32_t cpu_quota(const char *root);

/* Hints that a large allocation is about to be filled. */
void platform_prefer_huge_pages(void *memory, size_t size);

#endif
