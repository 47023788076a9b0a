#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier)
#include "tool/gen/staging.h"

#include "tool/gen/test_files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};

static int is_real_entry(const struct dirent *entry) {
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

bool is_occupied(const char *path) {
    struct stat status;
    DIR *const directory = opendir(path);
    if (!directory) {
        return lstat(path, &status) == 0;
    }
    const struct dirent *entry = readdir(directory);
    while (entry && !is_real_entry(entry)) {
        entry = readdir(directory);
    }
    const bool occupied = entry;
    closedir(directory);
    return occupied;
}

static ExitCode refuse(const char *path, int error) {
    const Failure failure = failure_from_errno(path, "make the directory", error);
    return complain(&failure);
}

static void hold_signals(Staging *staging) {
    sigemptyset(&staging->held);
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        struct sigaction current;
        if (sigaction(endings[i], NULL, &current) == 0 && current.sa_handler != SIG_IGN) {
            sigaddset(&staging->held, endings[i]);
        }
    }
    pthread_sigmask(SIG_BLOCK, &staging->held, NULL);
}

/* A directory that exists may be a mount point or someone's working directory, so it is not
 * replaced: the work is done inside it. Otherwise it is done beside where it will be. */
ExitCode staging_open(Staging *staging, const char *target) {
    size_t length = strlen(target);
    while (length > 1 && target[length - 1] == '/') {
        length--;
    }
    if (length >= PATH_CAPACITY) {
        return refuse(target, ENAMETOOLONG);
    }
    snprintf(staging->target, sizeof staging->target, "%.*s", (int)length, target);
    staging->target_exists = access(target, F_OK) == 0;
    const int home = staging->target_exists ? (int)length : directory_length(staging->target);
    snprintf(staging->path, sizeof staging->path, "%.*s", home, target);
    const ExitCode exit_code = make_directories(staging->path);
    if (exit_code != EXIT_OK) {
        return exit_code;
    }
    snprintf(staging->path + home, sizeof staging->path - (size_t)home, "%s.tetro-%jd.tmp",
             staging->target_exists ? "/" : "", (intmax_t)getpid());
    hold_signals(staging);
    const int error = mkdir(staging->path, 0777) == 0 ? 0 : errno;
    if (error) {
        pthread_sigmask(SIG_UNBLOCK, &staging->held, NULL);
    }
    return error ? refuse(target, error) : EXIT_OK;
}

bool staging_is_interrupted(const Staging *staging) {
    sigset_t pending;
    sigpending(&pending);
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        found |= sigismember(&pending, endings[i]) && sigismember(&staging->held, endings[i]);
    }
    return found;
}

/* Moves every entry into the parent, or none. Returns 0 or an errno value. */
static int move_entries_up(const char *path) {
    struct dirent **entries = NULL;
    const int count = scandir(path, &entries, is_real_entry, alphasort);
    const int inner = open(path, O_RDONLY | O_CLOEXEC);
    const int outer = openat(inner, "..", O_RDONLY | O_CLOEXEC);
    int moved = 0;
    while (moved < count &&
           renameat(inner, entries[moved]->d_name, outer, entries[moved]->d_name) == 0) {
        moved++;
    }
    const int error = moved == count ? 0 : errno;
    for (int i = 0; i < count; i++) {
        if (error && i < moved) {
            renameat(outer, entries[i]->d_name, inner, entries[i]->d_name);
        }
        free(entries[i]);
    }
    free(entries);
    close(inner);
    close(outer);
    return error;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    (void)remove(path);
    return 0;
}

ExitCode staging_close(Staging *staging, bool keep) {
    enum { OPEN_DIRECTORIES = 8 };
    int error = staging_is_interrupted(staging) ? EINTR : 0;
    if (keep && !error && staging->target_exists) {
        error = move_entries_up(staging->path);
    } else if (keep && !error && rename(staging->path, staging->target) != 0) {
        error = errno;
    }
    (void)nftw(staging->path, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
    pthread_sigmask(SIG_UNBLOCK, &staging->held, NULL);
    return error ? refuse(staging->target, error) : EXIT_OK;
}
