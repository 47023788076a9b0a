#include "tool/io/paths.h"

#include "tool/io/system.h"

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
        memcpy(text, front, length);
        stpcpy(stpcpy(text + length, middle), back);
    }
    return text;
}

bool name_sibling(char sibling[PATH_CAPACITY], const char *path, const char *extension) {
    const char *const dot = strrchr(path + directory_length(path), '.');
    const size_t stem = dot ? (size_t)(dot - path) : strlen(path);
    if (stem + strlen(extension) >= PATH_CAPACITY) {
        return false;
    }
    snprintf(sibling, PATH_CAPACITY, "%.*s%s", (int)stem, path, extension);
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

/* Takes over the entry's path, which is null if memory ran out. */
static bool add_entry(PathList *list, Entry entry) {
    if (!entry.path || !buffer_reserve(&list->entries, (list->count + 1) * sizeof(Entry))) {
        free(entry.path);
        return false;
    }
    ((Entry *)list->entries.data)[list->count++] = entry;
    return true;
}

static char *copy_of(const char *path) {
    return join_text(path, strlen(path), "", "");
}

static bool add_path(PathList *list, const char *path, int error) {
    return add_entry(list, (Entry){copy_of(path), .error = error});
}

static bool names_an_input(const char *path) {
    const size_t length = strlen(path);
    return strcmp(path + length - MIN(length, 3), ".in") == 0;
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
    const bool is_input = names_an_input(path);
    if (stat(path, &self.status) != 0) {
        /* A link that leads nowhere hides nothing. Anything else might be a directory of tests. */
        const bool dangling = errno == ENOENT || errno == ELOOP;
        return (dangling && !is_input) || add_path(list, path, errno);
    }
    if (!S_ISDIR(self.status.st_mode)) {
        const int error = S_ISREG(self.status.st_mode) ? 0 : SPECIAL_FILE;
        return !is_input || add_path(list, path, error);
    }
    for (const Ancestor *ancestor = parent; ancestor; ancestor = ancestor->parent) {
        if (same_inode(&ancestor->status, &self.status)) {
            return true;
        }
    }
    return walk(list, path, &self);
}

/* Regular files go to `list`, and whatever needs a closer look to `others`. */
static bool read_directory(const char *path, PathList *list, PathList *others) {
    DIR *const directory = opendir(path);
    if (!directory) {
        return add_path(list, path, errno);
    }
    const size_t length = strlen(path);
    bool has_memory = true;
    while (has_memory) {
        errno = 0;
        const struct dirent *const entry = readdir(directory);
        if (!entry) {
            has_memory = errno == 0 || add_path(list, path, errno);
            break;
        }
        const char *const name = entry->d_name;
        const bool regular = system_is_regular(entry);
        if (regular ? names_an_input(name) : strcmp(name, ".") != 0 && strcmp(name, "..") != 0) {
            char *const child = join_text(path, length, path[length - 1] == '/' ? "" : "/", name);
            has_memory = add_entry(regular ? list : others, (Entry){.path = child});
        }
    }
    closedir(directory);
    return has_memory;
}

/* A directory is closed before those inside it are opened, so depth takes no descriptors. */
// NOLINTNEXTLINE(misc-no-recursion)
static bool walk(PathList *list, const char *path, const Ancestor *self) {
    PathList others = {0};
    bool has_memory = read_directory(path, list, &others);
    for (size_t i = 0; has_memory && i < others.count; i++) {
        has_memory = visit(list, entry_at(&others, i)->path, self);
    }
    path_list_free(&others);
    return has_memory;
}

static int compare_entries(const void *a, const void *b) {
    return strcmp(((const Entry *)a)->path, ((const Entry *)b)->path);
}

static bool add_argument(PathList *list, const char *path) {
    Ancestor root = {0};
    const bool exists = look_up(path, &root.status);
    const bool standard_input = strcmp(path, "-") == 0;
    if (!exists || !S_ISDIR(root.status.st_mode) || standard_input) {
        const bool streams = standard_input || (exists && !S_ISREG(root.status.st_mode));
        return add_entry(list, (Entry){copy_of(path), .named = true, .streams = streams});
    }
    const size_t first = list->count;
    if (!walk(list, path, &root)) {
        return false;
    }
    if (list->count == first) {
        return add_path(list, path, NO_INPUTS);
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

uint64_t total_size(const PathList *list) {
    uint64_t total = 0;
    for (size_t i = 0; i < list->count; i++) {
        struct stat status;
        if (look_up(entry_at(list, i)->path, &status)) {
            if (!S_ISREG(status.st_mode)) {
                return 0;
            }
            total += (uint64_t)status.st_size;
        }
    }
    return total;
}

void path_list_free(PathList *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(entry_at(list, i)->path);
    }
    buffer_free(&list->entries);
}
