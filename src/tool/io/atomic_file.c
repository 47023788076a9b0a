#include "tool/io/atomic_file.h"

#include "lib/core/compiler.h"
#include "tool/io/system.h"
#include "tool/io/temporaries.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Creates the file beside its target, or names it there if it is open already. No later run takes
 * such a name for an input or an answer. */
static int take_temporary_name(AtomicFile *file) {
    static _Atomic uint32_t names_taken;
    for (uint32_t attempt = 0; attempt < 100000; attempt++) {
        if (snprintf(file->temporary, PATH_CAPACITY, "%.*s.tetro-%jd-%u.tmp",
                     directory_length(file->target), file->target, (intmax_t)getpid(),
                     names_taken++) >= PATH_CAPACITY) {
            return ENAMETOOLONG;
        }
        if (file->fd >= 0) {
            file->has_name = system_name_file(file->fd, file->temporary);
        } else {
            file->fd = open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
            file->has_name = file->fd >= 0;
        }
        if (file->has_name) {
            remember_temporary(file->temporary);
            return 0;
        }
        if (errno != EEXIST) {
            break;
        }
    }
    return errno;
}

/* Only root may give a file away, but its owner may give it any of the owner's groups. Some file
 * systems have no modes. */
static void copy_permissions(const char *path, const struct stat *old, int fd) {
    (void)!(fchown(fd, old->st_uid, old->st_gid) == 0 || fchown(fd, (uid_t)-1, old->st_gid) == 0);
    system_copy_acl(path, fd);
    (void)fchmod(fd, old->st_mode & 0777);
}

static int open_temporary(AtomicFile *file) {
    char directory[PATH_CAPACITY + 1];
    snprintf(directory, sizeof directory, "%.*s.", directory_length(file->target), file->target);
    /* A file with no name leaves nothing behind, even after SIGKILL. */
    file->fd = system_open_nameless(directory);
    return file->fd >= 0 ? 0 : take_temporary_name(file);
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
    if (exists ? access(file->target, W_OK) != 0 : errno != ENOENT) {
        return errno;
    }
    file->direct = names_a_descriptor(file->target) || (exists && !S_ISREG(old.st_mode));
    if (file->direct) {
        const int append = exists && S_ISREG(old.st_mode) ? O_APPEND : 0;
        file->fd = open(file->target, O_WRONLY | O_CLOEXEC | append);
        return file->fd >= 0 ? 0 : errno;
    }
    error = to_be_staged ? take_temporary_name(file) : open_temporary(file);
    if (!error && exists) {
        copy_permissions(file->target, &old, file->fd);
    }
    return error;
}

int atomic_file_close(AtomicFile *file, bool keep) {
    const bool replacing = keep && !file->direct;
    int error = 0;
    if (replacing) {
        error = fsync(file->fd) != 0 && errno != EINVAL ? errno : 0;
    }
    if (replacing && !error && !file->has_name) {
        error = take_temporary_name(file);
    }
    if (close(file->fd) != 0 && !error) {
        error = errno;
    }
    if (replacing && !error && rename(file->temporary, file->target) != 0) {
        error = errno;
    }
    if (file->has_name) {
        if (!replacing || error) {
            unlink(file->temporary);
        }
        forget_temporary(file->temporary);
    }
    return replacing && !error ? sync_directory_of(file->target) : error;
}

int atomic_file_stage(AtomicFile *file, Staged **staged) {
    *staged = file->direct ? NULL : staged_new(file->temporary, file->target);
    if (!*staged) {
        const int error = atomic_file_close(file, false);
        return file->direct ? error : ENOMEM;
    }
    forget_temporary(file->temporary);
    if (close(file->fd) == 0) {
        return 0;
    }
    const int error = errno;
    staged_free(*staged);
    *staged = NULL;
    return error;
}
