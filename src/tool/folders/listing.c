/* Walks a tree of directories, and indexes the files that it finds by their paths. */
#include "tool/folders/listing.h"

#include "tool/io/paths.h"
#include "tool/io/system.h"

#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

/* ---- Finding files ---- */

/* All the paths start with the listed directory's, so hashing that would only cost time. */
static uint32_t hash_of(const Listing *listing, const char *path) {
    return (uint32_t)hash_text(0, path + strnlen(path, listing->root_length));
}

/* The slot that has this path, or else the empty one where it belongs. */
static Slot *slot_for(const Listing *listing, const char *path, uint32_t hash) {
    for (size_t at = hash;; at++) {
        Slot *const slot = &listing->slots[at & (listing->slot_count - 1)];
        if (slot->number == 0 ||
            (slot->hash == hash && strcmp(listed_at(listing, slot->number - 1)->path, path) == 0)) {
            return slot;
        }
    }
}

Entry *listing_find(const Listing *listing, const char *path) {
    const uint32_t number = slot_for(listing, path, hash_of(listing, path))->number;
    return number > 0 ? listed_at(listing, number - 1) : NULL;
}

/* The buffers move as they grow, so nothing points into them until the walk has ended. */
static bool index_entries(Listing *listing) {
    /* At least half of the slots stay empty, so that a search soon ends. */
    listing->slot_count = 1;
    while (listing->slot_count < 2 * listing->count) {
        listing->slot_count *= 2;
    }
    listing->slots = calloc(listing->slot_count, sizeof(Slot));
    listing->selection = calloc(listing->count + 1, sizeof(Entry *));
    if (!listing->slots || !listing->selection) {
        return false;
    }
    const char *path = listing->paths.data;
    for (uint32_t i = 0; i < listing->count; i++, path += strlen(path) + 1) {
        const uint32_t hash = hash_of(listing, path);
        listed_at(listing, i)->path = path;
        *slot_for(listing, path, hash) = (Slot){hash, i + 1};
    }
    return true;
}

static int compare_paths(const void *a, const void *b) {
    return strcmp((*(Entry *const *)a)->path, (*(Entry *const *)b)->path);
}

size_t listing_select(Listing *listing, bool (*wanted)(const Entry *file)) {
    size_t count = 0;
    for (size_t i = 0; i < listing->count; i++) {
        if (wanted(listed_at(listing, i))) {
            listing->selection[count++] = listed_at(listing, i);
        }
    }
    qsort(listing->selection, count, sizeof(Entry *), compare_paths);
    return count;
}

void listing_free(Listing *listing) {
    free(listing->slots);
    free(listing->selection);
    buffer_free(&listing->paths);
    buffer_free(&listing->entries);
}

/* ---- The walk. Each function returns false if memory ran out. ---- */

/* A path that may be a directory or a link. Nodes wait in a queue, so that a deep tree needs
 * neither a deep stack nor many descriptors. */
typedef struct Node {
    struct Node *next;
    const struct Node *parent;
    FileId directory; /* all zero until it is known to be one */
    uint32_t paths;   /* how many lead to the directory; only its first node counts them */
    char path[];
} Node;

typedef struct {
    Listing *listing;
    Node **queue_end;
    void *directories; /* a tsearch tree that holds the first node of each */
} Walk;

static int compare_directories(const void *a, const void *b) {
    return compare_file_ids(((const Node *)a)->directory, ((const Node *)b)->directory);
}

static size_t size_of_joined(const char *directory, const char *name) {
    return strlen(directory) + strlen(name) + 2;
}

/* An empty name stands for the directory itself. Returns the end of the joined path. */
static char *join(char *path, const char *directory, const char *name) {
    char *const end = stpcpy(path, directory);
    *end = '/';
    return stpcpy(end + (name[0] && end[-1] != '/'), name);
}

static bool add_entry(Listing *listing, const char *directory, const char *name, int error) {
    if (!buffer_reserve(&listing->entries, (listing->count + 1) * sizeof(Entry)) ||
        !buffer_reserve(&listing->paths, listing->paths_size + size_of_joined(directory, name))) {
        return false;
    }
    char *const paths = listing->paths.data;
    listing->paths_size = (size_t)(join(paths + listing->paths_size, directory, name) - paths) + 1;
    *listed_at(listing, listing->count++) =
        (Entry){NULL, listing, listing->root_length, .error = (int16_t)error};
    return true;
}

static bool enqueue(Walk *walk, const Node *parent, const char *directory, const char *name) {
    Node *const node = calloc(1, sizeof *node + size_of_joined(directory, name));
    if (node) {
        node->parent = parent;
        join(node->path, directory, name);
        *walk->queue_end = node;
        walk->queue_end = &node->next;
    }
    return node != NULL;
}

static bool read_directory(Walk *walk, const Node *node) {
    DIR *const directory = opendir(node->path);
    if (!directory) {
        return add_entry(walk->listing, node->path, "", errno);
    }
    bool has_memory = true;
    while (has_memory) {
        errno = 0;
        const struct dirent *const entry = readdir(directory);
        if (!entry) {
            has_memory = errno == 0 || add_entry(walk->listing, node->path, "", errno);
            break;
        }
        if (system_is_regular(entry)) {
            has_memory = add_entry(walk->listing, node->path, entry->d_name, 0);
        } else if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
            has_memory = enqueue(walk, node, node->path, entry->d_name);
        }
    }
    closedir(directory);
    return has_memory;
}

/* Sets `*last` if the walk must end here. */
static bool visit(Walk *walk, Node *node, bool *last) {
    Listing *const listing = walk->listing;
    struct stat status;
    if (stat(node->path, &status) != 0) {
        return add_entry(listing, node->path, "", errno);
    }
    if (!S_ISDIR(status.st_mode)) {
        return add_entry(listing, node->path, "", S_ISREG(status.st_mode) ? 0 : SPECIAL_FILE);
    }
    node->directory = (FileId){(uint64_t)status.st_dev, (uint64_t)status.st_ino, 0};
    /* Links are followed, but never back into a directory that the path has passed through. */
    for (const Node *above = node->parent; above; above = above->parent) {
        if (compare_directories(above, node) == 0) {
            return true;
        }
    }
    Node *const *const first = tsearch(node, &walk->directories, compare_directories);
    *last = first && ++(*first)->paths > MOST_PATHS;
    if (*last) {
        listing->count = listing->paths_size = 0;
        return add_entry(listing, node->path, "", TOO_MANY_PATHS);
    }
    return first && read_directory(walk, node);
}

bool listing_walk(Listing *listing, const char *directory) {
    listing->root_length = (uint32_t)strlen(directory);
    Node *queue = NULL;
    Walk walk = {listing, .queue_end = &queue};
    bool has_memory = enqueue(&walk, NULL, directory, "");
    bool last = false;
    for (Node *node = queue; node && has_memory && !last; node = node->next) {
        has_memory = visit(&walk, node, &last);
    }
    while (queue) {
        Node *const next = queue->next;
        tdelete(queue, &walk.directories, compare_directories);
        free(queue);
        queue = next;
    }
    return has_memory && index_entries(listing);
}
