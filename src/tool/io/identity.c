/* Identifies files by device and inode, and files that do not exist yet by directory and name. */
#include "tool/io/paths.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

FileId id_of_status(const struct stat *status) {
    if (!S_ISREG(status->st_mode)) {
        return (FileId){0};
    }
    return (FileId){(uint64_t)status->st_dev, (uint64_t)status->st_ino, 0};
}

FileId id_of_input(const char *path) {
    struct stat status;
    const int failed = strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &status) : stat(path, &status);
    return failed ? (FileId){0} : id_of_status(&status);
}

uint64_t hash_text(uint64_t hash, const char *text) {
    hash ^= 0xCBF29CE484222325;
    for (; *text; text++) {
        hash = (hash ^ (uint8_t)*text) * 0x100000001B3;
    }
    return hash ^ hash >> 32;
}

FileId id_of_name(const char *path) {
    char target[PATH_CAPACITY];
    if (!path[0] || follow_links(target, path) != 0) {
        return (FileId){0};
    }
    uint64_t hash = 0;
    for (;;) {
        const int length = directory_length(target);
        hash = hash_text(hash, target + length);
        target[length] = '\0';
        struct stat directory;
        if (stat(length > 0 ? target : ".", &directory) == 0) {
            return (FileId){(uint64_t)directory.st_dev, (uint64_t)directory.st_ino, hash};
        }
        if (errno != ENOENT || length <= 1) {
            return (FileId){0};
        }
        /* The directory does not exist yet, so go up, and count its name as part of the file's. */
        target[length - 1] = '\0';
    }
}

FileId id_of_output(const char *path) {
    struct stat status;
    const int failed = path ? stat(path, &status) : fstat(STDOUT_FILENO, &status);
    if (failed) {
        return path && errno == ENOENT ? id_of_name(path) : (FileId){0};
    }
    return id_of_status(&status);
}

bool is_file(FileId id) {
    return id.device != 0 || id.inode != 0;
}

int compare_file_ids(FileId a, FileId b) {
    return memcmp(&a, &b, sizeof a);
}

bool same_file(FileId a, FileId b) {
    return is_file(a) && compare_file_ids(a, b) == 0;
}
