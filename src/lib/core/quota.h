/* A container's CPU quota, from Linux's control groups. */
#ifndef LIB_CORE_QUOTA_H
#define LIB_CORE_QUOTA_H

#include <stdint.h>

/* The tightest quota of this process's group and those above it, in CPUs, rounded up. UINT32_MAX if
 * there is none that can be read. `root` goes before each path, and is empty but in tests. */
uint32_t cpu_quota(const char *root);

#endif
