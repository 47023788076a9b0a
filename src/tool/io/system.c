/* Wraps the system calls that need care, and holds the code that differs between systems. */
#include "tool/io/system.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif
#ifdef __linux__
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <sys/xattr.h>
#else
extern char **environ;
#endif

int write_all(int fd, const char *bytes, size_t size) {
    for (size_t at = 0; at < size;) {
        const ssize_t written = write(fd, bytes + at, size - at);
        if (written >= 0) {
            at += (size_t)written;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return errno;
        }
    }
    return 0;
}

bool open_pipe(int ends[2]) {
    return pipe(ends) == 0 && fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 &&
           fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0 && fcntl(ends[0], F_SETFL, O_NONBLOCK) == 0;
}

void close_once(int *fd) {
    if (*fd >= 0) {
        close(*fd);
    }
    *fd = -1;
}

int system_spawn(pid_t *pid, char *const *command, const int streams[3], ProcessGroup group) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    int error = posix_spawn_file_actions_init(&actions);
    if (error) {
        return error;
    }
    for (int fd = 0; fd < 3 && !error; fd++) {
        error = posix_spawn_file_actions_adddup2(&actions, streams[fd], fd);
    }
    error = error ? error : posix_spawnattr_init(&attributes);
    if (!error) {
        sigset_t signals;
        sigemptyset(&signals);
        posix_spawnattr_setsigmask(&attributes, &signals);
        /* The tool ignores these, and a program would inherit that. */
        sigaddset(&signals, SIGPIPE);
        sigaddset(&signals, SIGXFSZ);
        posix_spawnattr_setsigdefault(&attributes, &signals);
        const int flags = POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                          (group == IN_OWN_GROUP ? POSIX_SPAWN_SETPGROUP : 0);
        posix_spawnattr_setflags(&attributes, (short)flags);
        error = posix_spawnp(pid, command[0], &actions, &attributes, command, environ);
        posix_spawnattr_destroy(&attributes);
    }
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

void system_enlarge_pipe(int fd, int bytes) {
#ifdef F_SETPIPE_SZ
    if (fcntl(fd, F_GETPIPE_SZ) < bytes) {
        (void)fcntl(fd, F_SETPIPE_SZ, bytes);
    }
#else
    (void)fd, (void)bytes;
#endif
}

void system_share_one_heap(void) {
#ifdef M_ARENA_MAX
    (void)mallopt(M_ARENA_MAX, 1);
#endif
}

/* By default, once a large block has been freed, glibc serves later ones from its heap, which
 * seldom shrinks. Setting the threshold, here to glibc's own initial value, stops that. */
void system_keep_large_blocks_apart(void) {
#ifdef M_MMAP_THRESHOLD
    (void)mallopt(M_MMAP_THRESHOLD, 128 << 10);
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

/* On macOS, fsync leaves the data in the drive's cache. Some file systems cannot sync at all. */
int system_sync_file(int fd) {
#ifdef F_FULLFSYNC
    if (fcntl(fd, F_FULLFSYNC) == 0) {
        return 0;
    }
    if (errno != ENOTSUP && errno != ENOTTY && errno != EINVAL) {
        return errno;
    }
#endif
    return fsync(fd) != 0 && errno != EINVAL ? errno : 0;
}

/* Before Linux 5.8, syncfs succeeds even if data could not be written. */
bool system_sync_file_system(int fd) {
#ifdef __linux__
    struct utsname system;
    if (uname(&system) != 0) {
        return false;
    }
    char *end = NULL;
    const long major = strtol(system.release, &end, 10);
    const long minor = *end == '.' ? strtol(end + 1, NULL, 10) : 0;
    return (major > 5 || (major == 5 && minor >= 8)) && syncfs(fd) == 0;
#else
    return (void)fd, false;
#endif
}

/* Older C libraries have no statx, so this calls the kernel directly. The second 64-bit word of the
 * result is stx_attributes. */
bool system_is_mounted(const char *path) {
#ifdef SYS_statx
    enum { MOUNT_ROOT = 0x2000 };
    uint64_t status[32] = {0};
    return syscall(SYS_statx, AT_FDCWD, path, 0, 0, status) == 0 && (status[1] & MOUNT_ROOT) != 0;
#else
    return (void)path, false;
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
