#include "tool/io/paths.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *join_text(const char *front, size_t length, const char *middle, const char *back) {
    const size_t size = length + strlen(middle) + strlen(back) + 1;
    char *const text = malloc(size);
    if (text) {
        snprintf(text, size, "%.*s%s%s", (int)length, front, middle, back);
    }
    return text;
}

bool name_sibling(char sibling[PATH_CAPACITY], const char *path, const char *extension) {
    const char *const dot = strrchr(path + directory_length(path), '.');
    const size_t stem = dot ? (size_t)(dot - path) : strlen(path);
    if (stem + strlen(extension) >= PATH_CAPACITY) {
        return false;
    }
    memcpy(sibling, path, stem);
    memcpy(sibling + stem, extension, strlen(extension) + 1);
    return true;
}

int directory_length(const char *path) {
    const char *const slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

bool names_a_descriptor(const char *path) {
    return strncmp(path, "/proc/", 6) == 0 || strncmp(path, "/dev/fd/", 8) == 0;
}

int follow_links(char path[PATH_CAPACITY]) {
    for (uint32_t depth = 0; depth < 40; depth++) {
        char link[PATH_CAPACITY];
        const ssize_t size = names_a_descriptor(path) ? -1 : readlink(path, link, sizeof link);
        if (size <= 0) {
            return 0;
        }
        const int kept = link[0] == '/' ? 0 : directory_length(path);
        if (kept + size >= PATH_CAPACITY) {
            return ENAMETOOLONG;
        }
        memcpy(path + kept, link, (size_t)size);
        path[kept + size] = '\0';
    }
    return ELOOP;
}

static bool look_up(const char *path, struct stat *status) {
    return (strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, status) : stat(path, status)) == 0;
}

static bool same_inode(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool add_entry(PathList *list, const char *path, int error, const struct stat *status) {
    char *const copy = join_text(path, strlen(path), "", "");
    if (!copy || !buffer_reserve(&list->entries, (list->count + 1) * sizeof(Entry))) {
        free(copy);
        return false;
    }
    ((Entry *)list->entries.data)[list->count++] = (Entry){copy, error, false};
    if (status) {
        list->total_bytes += (uint64_t)status->st_size;
        list->total_unknown |= !S_ISREG(status->st_mode);
    }
    return true;
}

/* The directories that a walk is inside. Links are followed, but never back into one of these. */
typedef struct Ancestor {
    struct stat status;
    const struct Ancestor *parent;
} Ancestor;

static bool walk(PathList *list, const char *path, const Ancestor *self);

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
static bool visit(PathList *list, const char *path, const Ancestor *parent) {
    Ancestor self = {.parent = parent};
    const size_t length = strlen(path);
    const bool is_input = strcmp(path + length - MIN(length, 3), ".in") == 0;
    if (stat(path, &self.status) != 0) {
        /* A link that leads nowhere hides nothing. Anything else might be a directory of tests. */
        const bool dangling = errno == ENOENT || errno == ELOOP;
        return (dangling && !is_input) || add_entry(list, path, errno, NULL);
    }
    if (!S_ISDIR(self.status.st_mode)) {
        const int error = S_ISREG(self.status.st_mode) ? 0 : SPECIAL_FILE;
        return !is_input || add_entry(list, path, error, &self.status);
    }
    for (const Ancestor *ancestor = parent; ancestor; ancestor = ancestor->parent) {
        if (same_inode(&ancestor->status, &self.status)) {
            return true;
        }
    }
    return walk(list, path, &self);
}

// NOLINTNEXTLINE(misc-no-recursion)
static bool walk(PathList *list, const char *path, const Ancestor *self) {
    DIR *const directory = opendir(path);
    if (!directory) {
        return add_entry(list, path, errno, NULL);
    }
    const size_t length = strlen(path);
    bool has_memory = true;
    while (has_memory) {
        errno = 0;
        const struct dirent *const entry = readdir(directory);
        if (!entry) {
            has_memory = errno == 0 || add_entry(list, path, errno, NULL);
            break;
        }
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
            char *const child =
                join_text(path, length, path[length - 1] == '/' ? "" : "/", entry->d_name);
            has_memory = child && visit(list, child, self);
            free(child);
        }
    }
    closedir(directory);
    return has_memory;
}

static int compare_entries(const void *a, const void *b) {
    return strcmp(((const Entry *)a)->path, ((const Entry *)b)->path);
}

static bool add_argument(PathList *list, const char *path) {
    Ancestor root = {0};
    const bool exists = look_up(path, &root.status);
    if (!exists || !S_ISDIR(root.status.st_mode) || strcmp(path, "-") == 0) {
        if (!add_entry(list, path, 0, exists ? &root.status : NULL)) {
            return false;
        }
        ((Entry *)list->entries.data)[list->count - 1].named = true;
        return true;
    }
    const size_t first = list->count;
    if (!walk(list, path, &root)) {
        return false;
    }
    if (list->count == first) {
        return add_entry(list, path, NO_INPUTS, NULL);
    }
    qsort((Entry *)list->entries.data + first, list->count - first, sizeof(Entry), compare_entries);
    return true;
}

bool list_paths(char *const *paths, size_t count, PathList *list) {
    *list = (PathList){0};
    for (size_t i = 0; i < count; i++) {
        if (!add_argument(list, paths[i])) {
            return false;
        }
    }
    return count > 0 || add_argument(list, "-");
}

void path_list_free(PathList *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(entry_at(list, i)->path);
    }
    buffer_free(&list->entries);
}
