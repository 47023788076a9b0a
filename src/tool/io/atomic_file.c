#include "tool/io/atomic_file.h"

#include "lib/core/compiler.h"
#include "tool/io/system.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* ---- Temporary names, which a signal must not leave behind ---- */

/* At most the run's output and one answer file are open at once. */
static const char *volatile temporaries[2];

static void remove_temporaries(int signal_number) {
    for (size_t i = 0; i < COUNT_OF(temporaries); i++) {
        if (temporaries[i]) {
            unlink(temporaries[i]);
        }
    }
    raise(signal_number);
}

static void track(const char *before, const char *after) {
    temporaries[temporaries[0] == before ? 0 : 1] = after;
}

static void catch_ending_signals(void) {
    static const int endings[] = {SIGHUP, SIGINT, SIGTERM};
    const struct sigaction action = {.sa_handler = remove_temporaries,
                                     .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        struct sigaction current;
        if (sigaction(endings[i], NULL, &current) == 0 && current.sa_handler != SIG_IGN) {
            sigaction(endings[i], &action, NULL);
        }
    }
}

/* Creates the file beside its target, or names it there if it is open already. */
static int take_temporary_name(AtomicFile *file) {
    catch_ending_signals();
    for (uint32_t attempt = 0; attempt < 1000; attempt++) {
        if (snprintf(file->temporary, PATH_CAPACITY, "%.*s.tetro-%jd-%u.tmp",
                     directory_length(file->target), file->target, (intmax_t)getpid(),
                     attempt) >= PATH_CAPACITY) {
            return ENAMETOOLONG;
        }
        if (file->fd >= 0) {
            file->has_name = system_name_file(file->fd, file->temporary);
        } else {
            file->fd = open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
            file->has_name = file->fd >= 0;
        }
        if (file->has_name) {
            track(NULL, file->temporary);
            return 0;
        }
        if (errno != EEXIST) {
            break;
        }
    }
    return errno;
}

/* ---- Opening and closing ---- */

static void name_directory(const char *path, char directory[PATH_CAPACITY + 1]) {
    snprintf(directory, PATH_CAPACITY + 1, "%.*s.", directory_length(path), path);
}

/* Makes a rename last. A directory that may be written but not read cannot be synced. */
static int sync_directory_of(const char *path) {
    char directory[PATH_CAPACITY + 1];
    name_directory(path, directory);
    const int fd = open(directory, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        return 0;
    }
    const int error = fsync(fd) != 0 && errno != EINVAL ? errno : 0;
    close(fd);
    return error;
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
    name_directory(file->target, directory);
    /* A file with no name leaves nothing behind, even after SIGKILL. */
    file->fd = system_open_nameless(directory);
    return file->fd >= 0 ? 0 : take_temporary_name(file);
}

int atomic_file_open(AtomicFile *file, const char *path) {
    file->has_name = false;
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
    error = open_temporary(file);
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
        track(file->temporary, NULL);
    }
    return replacing && !error ? sync_directory_of(file->target) : error;
}
