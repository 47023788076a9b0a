#include "tool/folders/listing.h"

#include "tool/io/system.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- The hash table ---- */

/* Takes eight bytes at a time. The last eight may overlap those before them. */
static size_t hash_of(const char *path) {
    const uint64_t multiplier = 0x9E3779B97F4A7C15;
    const size_t length = strlen(path);
    uint64_t hash = length;
    for (size_t at = 0; at < length; at += 8) {
        uint64_t word = 0;
        if (length >= 8) {
            memcpy(&word, path + MIN(at, length - 8), 8);
        } else {
            memcpy(&word, path, length);
        }
        hash = (hash ^ word) * multiplier;
        hash ^= hash >> 32;
    }
    return (size_t)(hash * multiplier >> 32);
}

/* Adds a file to the list, but not to the table. Returns null if memory ran out. */
static ListedFile *append(Listing *listing, const char *front, const char *middle,
                          const char *back) {
    const size_t size = sizeof(ListedFile) + strlen(front) + strlen(middle) + strlen(back) + 1;
    const bool has_room = buffer_reserve(&listing->files, (listing->count + 1) * sizeof(void *));
    ListedFile *const file = has_room ? malloc(size) : NULL;
    if (file) {
        memset(file, 0, sizeof *file);
        stpcpy(stpcpy(stpcpy(file->path, front), middle), back);
        files_of(listing)[listing->count++] = file;
    }
    return file;
}

static void put_in_table(Listing *listing, ListedFile *file) {
    size_t index = hash_of(file->path) & (listing->slot_count - 1);
    while (listing->slots[index]) {
        index = (index + 1) & (listing->slot_count - 1);
    }
    listing->slots[index] = file;
}

/* At least half of the slots stay empty, so that a search soon ends. */
static bool build_table(Listing *listing) {
    listing->slot_count = 64;
    while (listing->slot_count < 2 * listing->count) {
        listing->slot_count *= 2;
    }
    free(listing->slots);
    listing->slots = calloc(listing->slot_count, sizeof(void *));
    for (size_t i = 0; listing->slots && i < listing->count; i++) {
        put_in_table(listing, files_of(listing)[i]);
    }
    return listing->slots != NULL;
}

ListedFile *listing_find(const Listing *listing, const char *path) {
    if (!listing->slots) {
        return NULL;
    }
    size_t index = hash_of(path) & (listing->slot_count - 1);
    while (listing->slots[index] && strcmp(listing->slots[index]->path, path) != 0) {
        index = (index + 1) & (listing->slot_count - 1);
    }
    return listing->slots[index];
}

ListedFile *listing_add(Listing *listing, const char *path) {
    ListedFile *file = listing_find(listing, path);
    if (file) {
        return file;
    }
    file = append(listing, path, "", "");
    if (file && 2 * listing->count <= listing->slot_count) {
        put_in_table(listing, file);
        return file;
    }
    return file && build_table(listing) ? file : NULL;
}

static int compare_paths(const void *a, const void *b) {
    return strcmp((*(ListedFile *const *)a)->path, (*(ListedFile *const *)b)->path);
}

size_t listing_sort(Listing *listing, bool (*wanted)(const ListedFile *file)) {
    ListedFile **const files = files_of(listing);
    size_t count = 0;
    for (size_t i = 0; i < listing->count; i++) {
        ListedFile *const file = files[i];
        if (wanted(file)) {
            files[i] = files[count];
            files[count++] = file;
        }
    }
    if (count > 0) {
        qsort(files, count, sizeof(ListedFile *), compare_paths);
    }
    return count;
}

void listing_free(Listing *listing) {
    for (size_t i = 0; i < listing->count; i++) {
        free(files_of(listing)[i]);
    }
    free(listing->slots);
    buffer_free(&listing->files);
    *listing = (Listing){0};
}

/* ---- The walk. Each function returns false if the walk must stop. ---- */

/* A path that may be a directory or a link. These wait in a queue, so a deep tree takes neither
 * stack nor descriptors. */
typedef struct Node {
    struct Node *next;
    const struct Node *parent;
    const ListedFile *directory; /* in Walk.directories, once it is known to be one */
    char path[];
} Node;

typedef struct {
    Listing *listing;
    Listing directories; /* those seen so far, with their device and inode in place of a path */
    Node **queue_end;
    bool too_many_paths;
} Walk;

static bool enqueue(Walk *walk, const Node *parent, const char *slash, const char *name) {
    const char *const front = parent ? parent->path : "";
    Node *const node = calloc(1, sizeof *node + strlen(front) + strlen(slash) + strlen(name) + 1);
    if (node) {
        node->parent = parent;
        stpcpy(stpcpy(stpcpy(node->path, front), slash), name);
        *walk->queue_end = node;
        walk->queue_end = &node->next;
    }
    return node != NULL;
}

static bool add_file(Listing *listing, const char *path, int error) {
    ListedFile *const file = append(listing, path, "", "");
    if (file) {
        file->error = error;
    }
    return file != NULL;
}

static bool read_directory(Walk *walk, const Node *node) {
    const char *const path = node->path;
    DIR *const directory = opendir(path);
    if (!directory) {
        return add_file(walk->listing, path, errno);
    }
    const char *const slash = path[strlen(path) - 1] == '/' ? "" : "/";
    bool going = true;
    while (going) {
        errno = 0;
        const struct dirent *const entry = readdir(directory);
        if (!entry) {
            going = errno == 0 || add_file(walk->listing, path, errno);
            break;
        }
        const char *const name = entry->d_name;
        if (system_is_regular(entry)) {
            going = append(walk->listing, path, slash, name) != NULL;
        } else if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0) {
            going = enqueue(walk, node, slash, name);
        }
    }
    closedir(directory);
    return going;
}

static bool visit(Walk *walk, Node *node) {
    struct stat status;
    if (stat(node->path, &status) != 0) {
        return add_file(walk->listing, node->path, errno);
    }
    if (!S_ISDIR(status.st_mode)) {
        return add_file(walk->listing, node->path, S_ISREG(status.st_mode) ? 0 : SPECIAL_FILE);
    }
    char id[40];
    snprintf(id, sizeof id, "%jx:%jx", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    ListedFile *const directory = listing_add(&walk->directories, id);
    if (!directory) {
        return false;
    }
    /* Links are followed, but never back into a directory that the path has passed through. */
    for (const Node *above = node->parent; above; above = above->parent) {
        if (above->directory == directory) {
            return true;
        }
    }
    if (++directory->visits > MOST_PATHS) {
        walk->too_many_paths = add_file(walk->listing, node->path, TOO_MANY_PATHS);
        return false;
    }
    node->directory = directory;
    return read_directory(walk, node);
}

bool listing_walk(Listing *listing, const char *directory) {
    Node *queue = NULL;
    Walk walk = {.listing = listing, .queue_end = &queue};
    bool going = enqueue(&walk, NULL, "", directory);
    for (Node *node = queue; going && node; node = node->next) {
        going = visit(&walk, node);
    }
    while (queue) {
        Node *const next = queue->next;
        free(queue);
        queue = next;
    }
    listing_free(&walk.directories);
    return (going || walk.too_many_paths) && build_table(listing);
}
