/* Replaces files atomically, one at a time or in groups. Each int result is 0 or an errno value. */
#include "tool/io/atomic_file.h"

#include "tool/io/signals.h"
#include "tool/io/system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* ---- Opening ---- */

/* Creates the file at this path, or links it there if it is open already. */
static int create_or_link(AtomicFile *file, const char *path) {
    char *const copy = strdup(path);
    if (!copy) {
        return ENOMEM;
    }
    const sigset_t mask = cleanup_lock();
    const bool is_open = file->fd >= 0;
    if (!is_open) {
        file->fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    }
    const bool made = is_open ? system_name_file(file->fd, path) : file->fd >= 0;
    const int error = made ? 0 : errno;
    if (made) {
        file->staged->temporary = copy;
        remember_temporary(copy);
    } else {
        free(copy);
    }
    cleanup_unlock(&mask);
    return error;
}

/* The name starts with a dot and ends in .tmp, so no later run takes it for an input or an answer
 * file. It may be left over from a killed process that had the same ID; then the next is tried. */
static int name_temporary(AtomicFile *file, const char *neighbour) {
    enum { MOST_ATTEMPTS = 100000 }; /* far more files than a killed run leaves */
    static _Atomic uint32_t names_taken;
    int error = EEXIST;
    for (uint32_t attempt = 0; attempt < MOST_ATTEMPTS && error == EEXIST; attempt++) {
        char path[PATH_CAPACITY];
        const int size =
            snprintf(path, sizeof path, "%.*s.tetro-%jd-%u.tmp", directory_length(neighbour),
                     neighbour, (intmax_t)getpid(), names_taken++);
        error = size < PATH_CAPACITY ? create_or_link(file, path) : ENAMETOOLONG;
    }
    return error;
}

static int open_temporary(AtomicFile *file, bool needs_name) {
    const char *const target = file->staged->target;
    /* A file with no name leaves nothing behind, even after SIGKILL. */
    file->fd = needs_name ? -1 : system_open_nameless(directory_of(target).path);
    const int error = file->fd >= 0 ? 0 : name_temporary(file, target);
    if (!error || !system_is_mounted(target)) {
        return error;
    }
    /* A container that has one file mounted often may not write the directory around it. */
    const char *const folder = getenv("TMPDIR");
    char elsewhere[PATH_CAPACITY];
    snprintf(elsewhere, sizeof elsewhere, "%s/", folder && folder[0] ? folder : "/tmp");
    return name_temporary(file, elsewhere) == 0 ? 0 : error;
}

/* Only root may give a file away, but its owner may give it any of the owner's groups. Some file
 * systems have no modes. */
static void copy_permissions(const char *path, const struct stat *old, int fd) {
    if (fchown(fd, old->st_uid, old->st_gid) != 0) {
        (void)!fchown(fd, (uid_t)-1, old->st_gid);
    }
    system_copy_acl(path, fd);
    (void)fchmod(fd, old->st_mode & 0777);
}

int atomic_file_open(AtomicFile *file, const char *path, bool to_be_staged) {
    *file = (AtomicFile){.fd = -1};
    char target[PATH_CAPACITY];
    int error = follow_links(target, path);
    if (error) {
        return error;
    }
    struct stat old;
    const bool exists = stat(target, &old) == 0;
    if (exists ? access(target, W_OK) != 0 : errno != ENOENT) {
        return errno;
    }
    if (names_a_descriptor(target) || (exists && !S_ISREG(old.st_mode))) {
        const int append = exists && S_ISREG(old.st_mode) ? O_APPEND : 0;
        file->fd = open(target, O_WRONLY | O_CLOEXEC | append);
        return file->fd >= 0 ? 0 : errno;
    }
    file->staged = calloc(1, sizeof(Staged) + strlen(target) + 1);
    if (!file->staged) {
        return ENOMEM;
    }
    stpcpy(file->staged->target, target);
    error = open_temporary(file, to_be_staged);
    if (error) {
        free(file->staged);
    } else if (exists) {
        copy_permissions(target, &old, file->fd);
    }
    return error;
}

/* ---- Replacing the target ---- */

static int sync_and_close(int fd) {
    const int error = system_sync_file(fd);
    return close(fd) != 0 && !error ? errno : error;
}

/* A directory that may be written but not read cannot be synced. */
int sync_directory_of(const char *path) {
    const int fd = open(directory_of(path).path, O_RDONLY | O_CLOEXEC);
    return fd >= 0 ? sync_and_close(fd) : 0;
}

static int copy_contents(int from, int to) {
    char block[16 << 10]; /* four pages for each system call, and little of a small stack */
    int error = ftruncate(to, 0) == 0 ? 0 : errno;
    for (ssize_t size = 1; size != 0 && !error;) {
        size = read(from, block, sizeof block);
        if (size > 0) {
            error = write_all(to, block, (size_t)size);
        } else if (size < 0 && errno != EINTR) {
            error = errno;
        }
    }
    return error;
}

static int overwrite(const char *temporary, const char *target) {
    // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): it assumes a failure with errno 0
    const int from = open(temporary, O_RDONLY | O_CLOEXEC);
    if (from < 0) {
        return errno;
    }
    const int to = open(target, O_WRONLY | O_CLOEXEC);
    int error = to < 0 ? errno : 0;
    if (to >= 0) {
        signals_hold(to);
        error = copy_contents(from, to);
        signals_release();
        const int syncing = sync_and_close(to);
        error = error ? error : syncing;
    }
    close(from);
    return error;
}

static void drop_temporary_name(Staged *file) {
    forget_temporary(file->temporary);
    free(file->temporary);
    file->temporary = NULL;
}

static int replace(Staged *file) {
    if (rename(file->temporary, file->target) == 0) {
        drop_temporary_name(file);
        return 0;
    }
    const int error = errno;
    const bool is_mounted = error == EBUSY || system_is_mounted(file->target);
    return is_mounted ? overwrite(file->temporary, file->target) : error;
}

void staged_free(Staged *file) {
    if (file && file->temporary) {
        unlink(file->temporary);
        drop_temporary_name(file);
    }
    free(file);
}

int atomic_file_close(AtomicFile *file, bool keep) {
    Staged *const staged = file->staged;
    const bool replacing = keep && staged;
    int error = replacing ? system_sync_file(file->fd) : 0;
    if (replacing && !error && !staged->temporary) {
        error = name_temporary(file, staged->target);
    }
    if (close(file->fd) != 0 && !error) {
        error = errno;
    }
    if (replacing && !error) {
        error = replace(staged);
        error = staged->temporary ? error : sync_directory_of(staged->target);
    }
    staged_free(staged);
    return error;
}

/* ---- Groups ---- */

int atomic_file_stage(AtomicFile *file, Staged **staged) {
    const int error = close(file->fd) == 0 ? 0 : errno;
    *staged = error ? NULL : file->staged;
    staged_free(error ? file->staged : NULL);
    return error;
}

static int sync_path(const char *path) {
    const int fd = open(path, O_WRONLY | O_CLOEXEC);
    return fd >= 0 ? sync_and_close(fd) : errno;
}

/* Whether this file is in another directory than the one before it. */
static bool starts_directory(Staged *const *files, size_t index) {
    if (index == 0) {
        return true;
    }
    const char *const path = files[index]->target;
    const char *const previous = files[index - 1]->target;
    const int length = directory_length(path);
    return length != directory_length(previous) || memcmp(path, previous, (size_t)length) != 0;
}

/* Returns false unless all that was written to the files' file systems is durable. */
static bool sync_file_systems(Staged *const *files, size_t count) {
    struct stat synced = {0};
    bool durable = true;
    for (size_t i = 0; i < count && durable; i++) {
        if (!starts_directory(files, i)) {
            continue;
        }
        struct stat status = {0};
        const int fd = open(directory_of(files[i]->target).path, O_RDONLY | O_CLOEXEC);
        durable = fd >= 0 && fstat(fd, &status) == 0 &&
                  ((i > 0 && status.st_dev == synced.st_dev) || system_sync_file_system(fd));
        synced = status;
        if (fd >= 0) {
            close(fd);
        }
    }
    return durable;
}

/* Syncing a whole file system is one call, but it waits for other programs' data too. So up to FEW
 * files are synced one by one. All are if that call fails, to find which ones the failure hit. */
void staged_commit(Staged *const *files, size_t count) {
    enum { FEW = 8 };
    const bool synced = count > FEW && sync_file_systems(files, count);
    size_t directories = 0;
    for (size_t i = 0; i < count; i++) {
        Staged *const file = files[i];
        file->error = synced ? 0 : sync_path(file->temporary);
        if (!file->error) {
            file->error = replace(file);
        }
        directories += starts_directory(files, i);
    }
    if (directories > FEW && sync_file_systems(files, count)) {
        return;
    }
    int error = 0;
    for (size_t i = 0; i < count; i++) {
        if (starts_directory(files, i)) {
            error = sync_directory_of(files[i]->target);
        }
        if (!files[i]->temporary) {
            files[i]->error = error;
        }
    }
}
