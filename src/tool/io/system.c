#define _GNU_SOURCE      // NOLINT(bugprone-reserved-identifier)
#define _DARWIN_C_SOURCE // NOLINT(bugprone-reserved-identifier)
#include "tool/io/system.h"

#include <fcntl.h>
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

void system_release_pages(const void *pages, size_t size) {
    (void)madvise((void *)pages, size, MADV_DONTNEED);
}

bool system_zero_pages(const void *pages, size_t size) {
    const int flags = MAP_FIXED | MAP_PRIVATE | MAP_ANON;
    return mmap((void *)pages, size, PROT_READ, flags, -1, 0) != MAP_FAILED;
}

void system_share_one_heap(void) {
#ifdef M_ARENA_MAX
    (void)mallopt(M_ARENA_MAX, 1);
#endif
}

int system_open_nameless(const char *directory) {
#ifdef O_TMPFILE
    if (access("/proc/self/fd", X_OK) == 0) {
        return open(directory, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    }
#endif
    (void)directory;
    return -1;
}

bool system_name_file(int fd, const char *path) {
    char link[40];
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    return linkat(AT_FDCWD, link, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

bool system_sync_file_system(int fd) {
#ifdef __linux__
    return syncfs(fd) == 0;
#else
    return (void)fd, false;
#endif
}

bool system_is_regular(const struct dirent *entry) {
#ifdef DT_REG
    return entry->d_type == DT_REG;
#else
    return (void)entry, false;
#endif
}

struct timespec system_modified(const struct stat *status) {
#ifdef __APPLE__
    return status->st_mtimespec;
#else
    return status->st_mtim;
#endif
}

void system_copy_acl(const char *path, int fd) {
#ifdef __linux__
    static const char name[] = "system.posix_acl_access";
    char list[16 << 10];
    const ssize_t size = getxattr(path, name, list, sizeof list);
    (void)(size > 0 ? fsetxattr(fd, name, list, (size_t)size, 0) : fremovexattr(fd, name));
#else
    (void)path, (void)fd;
#endif
}

void system_cpu_name(char *name, size_t capacity) {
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
