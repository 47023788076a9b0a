#include "tool/io/staged.h"

#include "tool/io/paths.h"
#include "tool/io/system.h"
#include "tool/io/temporaries.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

Staged *staged_new(const char *temporary, const char *target) {
    const size_t sizes[] = {strlen(temporary) + 1, strlen(target) + 1};
    Staged *const file = malloc(sizeof *file + sizes[0] + sizes[1]);
    if (file) {
        file->error = 0;
        file->renamed = false;
        memcpy(file->temporary, temporary, sizes[0]);
        file->target = memcpy(file->temporary + sizes[0], target, sizes[1]);
        remember_temporary(file->temporary);
    }
    return file;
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

static int open_directory_of(const char *path) {
    char directory[PATH_CAPACITY + 1];
    snprintf(directory, sizeof directory, "%.*s.", directory_length(path), path);
    return open(directory, O_RDONLY | O_CLOEXEC);
}

static int sync_and_close(int fd) {
    const int error = fsync(fd) != 0 && errno != EINVAL ? errno : 0;
    close(fd);
    return error;
}

/* A directory that may be written but not read cannot be synced. */
int sync_directory_of(const char *path) {
    const int fd = open_directory_of(path);
    return fd >= 0 ? sync_and_close(fd) : 0;
}

static int sync_file(const char *path) {
    const int fd = open(path, O_WRONLY | O_CLOEXEC);
    return fd >= 0 ? sync_and_close(fd) : errno;
}

static bool share_directory(const Staged *a, const Staged *b) {
    const int length = directory_length(a->temporary);
    return length == directory_length(b->temporary) &&
           memcmp(a->temporary, b->temporary, (size_t)length) == 0;
}

/* Returns false unless all that was written to the files' file systems is durable. */
static bool sync_file_systems(Staged *const *files, size_t count) {
    struct stat synced = {0};
    bool durable = true;
    for (size_t i = 0; i < count && durable; i++) {
        if (i > 0 && share_directory(files[i - 1], files[i])) {
            continue;
        }
        struct stat status = {0};
        const int fd = open_directory_of(files[i]->temporary);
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
        file->error = synced ? 0 : sync_file(file->temporary);
        if (!file->error && rename(file->temporary, file->target) != 0) {
            file->error = errno;
        }
        file->renamed = !file->error;
        directories += i == 0 || !share_directory(files[i - 1], file);
    }
    if (directories > FEW && sync_file_systems(files, count)) {
        return;
    }
    int error = 0;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || !share_directory(files[i - 1], files[i])) {
            error = sync_directory_of(files[i]->temporary);
        }
        if (!files[i]->error) {
            files[i]->error = error;
        }
    }
}
