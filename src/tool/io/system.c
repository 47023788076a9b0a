#define _GNU_SOURCE      // NOLINT(bugprone-reserved-identifier)
#define _DARWIN_C_SOURCE // NOLINT(bugprone-reserved-identifier)
#include "tool/io/system.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif
#ifdef __linux__
#include <sys/xattr.h>
#endif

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
