#include "lib/core/platform.h"

#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

uint32_t platform_cpu_count(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return (uint32_t)CPU_COUNT(&allowed);
    }
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (uint32_t)online : 1;
}

void platform_prefer_huge_pages(void *memory, size_t size) {
#ifdef MADV_HUGEPAGE
    /* Rounding outwards keeps malloc's mapping in one piece, which realloc needs to move it. */
    const size_t into_page = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
    (void)madvise((char *)memory - into_page, size + into_page, MADV_HUGEPAGE);
#else
    (void)memory, (void)size;
#endif
}
