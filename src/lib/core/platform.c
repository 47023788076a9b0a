/* The CPU count and huge pages, where the system has calls for them. */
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
    /* Advice on only part of malloc's mapping would split it in two, and realloc could then no
     * longer move it without copying. So start at the page boundary before the memory. */
    const size_t into_page = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
    (void)madvise((char *)memory - into_page, size + into_page, MADV_HUGEPAGE);
#else
    (void)memory, (void)size;
#endif
}
