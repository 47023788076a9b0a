#define _GNU_SOURCE      // NOLINT(bugprone-reserved-identifier)
#define _DARWIN_C_SOURCE // NOLINT(bugprone-reserved-identifier)
#include "core/platform.h"

#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif
#ifdef __linux__
#include <sys/xattr.h>
#endif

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

void platform_release_pages(const void *pages, size_t size) {
    (void)madvise((void *)pages, size, MADV_DONTNEED);
}

bool platform_zero_pages(const void *pages, size_t size) {
    const int flags = MAP_FIXED | MAP_PRIVATE | MAP_ANON;
    return mmap((void *)pages, size, PROT_READ, flags, -1, 0) != MAP_FAILED;
}

void platform_share_one_heap(void) {
#ifdef M_ARENA_MAX
    (void)mallopt(M_ARENA_MAX, 1);
#endif
}

int platform_open_nameless(const char *directory) {
#ifdef O_TMPFILE
    if (access("/proc/self/fd", X_OK) == 0) {
        return open(directory, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    }
#endif
    (void)directory;
    return -1;
}

bool platform_name_file(int fd, const char *path) {
    char link[40];
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    return linkat(AT_FDCWD, link, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

struct timespec platform_modified(const struct stat *status) {
#ifdef __APPLE__
    return status->st_mtimespec;
#else
    return status->st_mtim;
#endif
}

void platform_copy_acl(const char *path, int fd) {
#ifdef __linux__
    static const char name[] = "system.posix_acl_access";
    char list[64 << 10];
    const ssize_t size = getxattr(path, name, list, sizeof list);
    (void)(size > 0 ? fsetxattr(fd, name, list, (size_t)size, 0) : fremovexattr(fd, name));
#else
    (void)path, (void)fd;
#endif
}

void platform_cpu_name(char *name, size_t capacity) {
    struct utsname system;
    const char *const machine = uname(&system) == 0 ? system.machine : "unknown";
    snprintf(name, capacity, "%s", machine);

    FILE *const info = fopen("/proc/cpuinfo", "r");
    if (!info) {
        return;
    }
    char line[256];
    char value[128];
    char implementer[128] = "unknown";
    while (fgets(line, sizeof line, info)) {
        if (sscanf(line, "model name : %127[^\n]", value) == 1) {
            snprintf(name, capacity, "%s", value);
            break;
        }
        /* Linux on ARM gives only the numbers of the designer and the core. */
        (void)sscanf(line, "CPU implementer : %127s", implementer);
        if (sscanf(line, "CPU part : %127s", value) == 1) {
            snprintf(name, capacity, "%s, implementer %s, part %s", machine, implementer, value);
            break;
        }
    }
    fclose(info);
}
