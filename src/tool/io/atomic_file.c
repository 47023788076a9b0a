#include "tool/io/atomic_file.h"

#include "lib/core/compiler.h"
#include "tool/io/signals.h"
#include "tool/io/system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    char path[PATH_CAPACITY + 2];
} Directory;

static Directory directory_of(const char *path) {
    Directory directory;
    snprintf(directory.path, sizeof directory.path, "%.*s.", directory_length(path), path);
    return directory;
}

/* ---- Opening ---- */

/* Creates the file at its temporary path, or names it so if it is open already. */
static int create_or_name(AtomicFile *file) {
    const Creation creation = creation_begin();
    if (file->fd >= 0) {
        file->has_name = system_name_file(file->fd, file->temporary);
    } else {
        file->fd = open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        file->has_name = file->fd >= 0;
    }
    const int error = file->has_name ? 0 : errno;
    if (file->has_name) {
        remember_temporary(file->temporary);
    }
    creation_end(&creation);
    return error;
}

/* No later run takes such a name for an input or an answer. */
static int take_name_beside(AtomicFile *file, const char *neighbour) {
    static _Atomic uint32_t names_taken;
    int error = EEXIST;
    for (uint32_t attempt = 0; attempt < 100000 && error == EEXIST; attempt++) {
        const int length =
            snprintf(file->temporary, PATH_CAPACITY, "%.*s.tetro-%jd-%u.tmp",
                     directory_length(neighbour), neighbour, (intmax_t)getpid(), names_taken++);
        error = length < PATH_CAPACITY ? create_or_name(file) : ENAMETOOLONG;
    }
    return error;
}

/* A container that is given one file often may not write the folder that shows it. */
static int take_name_elsewhere(AtomicFile *file) {
    const char *const folder = getenv("TMPDIR");
    char prefix[PATH_CAPACITY];
    snprintf(prefix, sizeof prefix, "%s/", folder && folder[0] ? folder : "/tmp");
    return take_name_beside(file, prefix);
}

static int open_temporary(AtomicFile *file, bool needs_name) {
    /* A file with no name leaves nothing behind, even after SIGKILL. */
    file->fd = needs_name ? -1 : system_open_nameless(directory_of(file->target).path);
    const int error = file->fd >= 0 ? 0 : take_name_beside(file, file->target);
    if (error && system_is_mounted(file->target) && take_name_elsewhere(file) == 0) {
        return 0;
    }
    return error;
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
    file->has_name = false;
    file->fd = -1;
    if (snprintf(file->target, PATH_CAPACITY, "%s", path) >= PATH_CAPACITY) {
        return ENAMETOOLONG;
    }
    int error = follow_links(file->target);
    if (error) {
        return error;
    }
    struct stat old;
    const bool exists = stat(file->target, &old) == 0;
    if (!exists && errno != ENOENT) {
        return errno;
    }
    if (exists && access(file->target, W_OK) != 0) {
        return errno;
    }
    file->direct = names_a_descriptor(file->target) || (exists && !S_ISREG(old.st_mode));
    if (file->direct) {
        const int append = exists && S_ISREG(old.st_mode) ? O_APPEND : 0;
        file->fd = open(file->target, O_WRONLY | O_CLOEXEC | append);
        return file->fd >= 0 ? 0 : errno;
    }
    error = open_temporary(file, to_be_staged);
    if (!error && exists) {
        copy_permissions(file->target, &old, file->fd);
    }
    return error;
}

/* ---- Taking the target's place ---- */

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
    char block[16 << 10];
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

/* Unless `*renamed` is set, the temporary file is still there. */
static int replace(const char *temporary, const char *target, bool *renamed) {
    *renamed = rename(temporary, target) == 0;
    if (*renamed) {
        return 0;
    }
    const int error = errno;
    return error == EBUSY || system_is_mounted(target) ? overwrite(temporary, target) : error;
}

int atomic_file_close(AtomicFile *file, bool keep) {
    const bool replacing = keep && !file->direct;
    int error = replacing ? system_sync_file(file->fd) : 0;
    if (replacing && !error && !file->has_name) {
        error = take_name_beside(file, file->target);
    }
    if (close(file->fd) != 0 && !error) {
        error = errno;
    }
    bool renamed = false;
    if (replacing && !error) {
        error = replace(file->temporary, file->target, &renamed);
    }
    if (file->has_name) {
        if (!renamed) {
            unlink(file->temporary);
        }
        forget_temporary(file->temporary);
    }
    return renamed ? sync_directory_of(file->target) : error;
}

/* ---- Groups ---- */

/* Takes over the file's temporary name. Returns null if memory ran out. */
static Staged *staged_new(const AtomicFile *file) {
    const size_t temporary_size = strlen(file->temporary) + 1;
    const size_t target_size = strlen(file->target) + 1;
    Staged *const staged = malloc(sizeof *staged + temporary_size + target_size);
    if (staged) {
        staged->error = 0;
        staged->renamed = false;
        memcpy(staged->temporary, file->temporary, temporary_size);
        staged->target = memcpy(staged->temporary + temporary_size, file->target, target_size);
        const Creation creation = creation_begin();
        remember_temporary(staged->temporary);
        creation_end(&creation);
        forget_temporary(file->temporary);
    }
    return staged;
}

int atomic_file_stage(AtomicFile *file, Staged **staged) {
    *staged = file->direct ? NULL : staged_new(file);
    if (!*staged) {
        const int error = atomic_file_close(file, false);
        return file->direct ? error : ENOMEM;
    }
    if (close(file->fd) == 0) {
        return 0;
    }
    const int error = errno;
    staged_free(*staged);
    *staged = NULL;
    return error;
}

void staged_free(Staged *file) {
    if (file) {
        if (!file->renamed) {
            unlink(file->temporary);
        }
        forget_temporary(file->temporary);
        free(file);
    }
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
    const char *const path = files[index]->temporary;
    const char *const previous = files[index - 1]->temporary;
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
        const int fd = open(directory_of(files[i]->temporary).path, O_RDONLY | O_CLOEXEC);
        durable = fd >= 0 && fstat(fd, &status) == 0 &&
                  ((i > 0 && status.st_dev == synced.st_dev) || system_sync_file_system(fd));
        synced = status;
        if (fd >= 0) {
            close(fd);
        }
    }
    return durable;
}

/* Syncing a file system writes other programs' data too, so a few files are synced one by one. So
 * are all after a failure, which then falls on the right ones. */
void staged_commit(Staged *const *files, size_t count) {
    enum { FEW = 8 };
    const bool synced = count > FEW && sync_file_systems(files, count);
    size_t directories = 0;
    for (size_t i = 0; i < count; i++) {
        Staged *const file = files[i];
        file->error = synced ? 0 : sync_path(file->temporary);
        if (!file->error) {
            file->error = replace(file->temporary, file->target, &file->renamed);
        }
        directories += starts_directory(files, i);
    }
    if (directories > FEW && sync_file_systems(files, count)) {
        return;
    }
    int error = 0;
    for (size_t i = 0; i < count; i++) {
        if (starts_directory(files, i)) {
            error = sync_directory_of(files[i]->temporary);
        }
        if (files[i]->renamed) {
            files[i]->error = error;
        }
    }
}
