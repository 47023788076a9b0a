/* Expands the paths on the command line into a list of inputs. */
#include "tool/folders/inputs.h"

#include "tool/folders/answer_file.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static bool add_entry(PathList *list, Entry entry) {
    if (!buffer_reserve(&list->entries, (list->count + 1) * sizeof entry)) {
        return false;
    }
    ((Entry *)list->entries.data)[list->count++] = entry;
    return true;
}

static bool add_directory(PathList *list, const char *path) {
    Listing *const listing = &list->listings[list->listing_count++];
    if (!listing_walk(listing, path) || !mark_inputs(listing)) {
        return false;
    }
    const size_t count = listing_select(listing, is_input);
    for (size_t i = 0; i < count; i++) {
        if (!add_entry(list, *listing->selection[i])) {
            return false;
        }
    }
    return count > 0 || add_entry(list, (Entry){path, .error = NO_INPUTS});
}

static bool add_argument(PathList *list, const char *path) {
    if (strcmp(path, "-") == 0) {
        return add_entry(list, (Entry){path, .named = true, .streams = true});
    }
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (exists && S_ISDIR(status.st_mode)) {
        return add_directory(list, path);
    }
    const bool streams = exists && !S_ISREG(status.st_mode);
    return add_entry(list,
                     (Entry){path, .candidates = SIBLINGS, .named = true, .streams = streams});
}

bool list_paths(char *const *paths, size_t count, PathList *list) {
    *list = (PathList){0};
    if (count == 0) {
        return add_argument(list, "-");
    }
    list->listings = calloc(count, sizeof *list->listings);
    bool has_memory = list->listings != NULL;
    for (size_t i = 0; has_memory && i < count; i++) {
        has_memory = add_argument(list, paths[i]);
    }
    return has_memory;
}

void path_list_free(PathList *list) {
    for (size_t i = 0; i < list->listing_count; i++) {
        listing_free(&list->listings[i]);
    }
    free(list->listings);
    buffer_free(&list->entries);
}

Failure failure_of_entry(const Entry *entry) {
    Failure failure = {.path = entry->path};
    if (entry->error == NO_INPUTS) {
        fault_at(&failure.fault, 0, 0,
                 "the directory has no *.in file, no input with a partner that holds its answers "
                 "(as in/1 has out/1, and 01 has 01.a), and no *.txt or *.npy file");
    } else if (entry->error == TOO_MANY_PATHS) {
        fault_at(&failure.fault, 0, 0, "links lead to this folder by more than %d paths",
                 MOST_PATHS);
    } else if (entry->error == SPECIAL_FILE) {
        fault_at(&failure.fault, 0, 0, NOT_REGULAR);
        failure.fault.status = TETRO_READ_FAILED;
    } else {
        failure = failure_from_errno(entry->path, "open", entry->error);
    }
    return failure;
}

uint64_t total_size(const PathList *list) {
    uint64_t total = 0;
    for (size_t i = 0; i < list->count; i++) {
        struct stat status;
        const char *const path = entry_at(list, i)->path;
        if ((strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &status) : stat(path, &status)) == 0) {
            if (!S_ISREG(status.st_mode)) {
                return 0;
            }
            total += (uint64_t)status.st_size;
        }
    }
    return total;
}

Description describe_other_files(const PathList *list) {
    uint64_t count = 0;
    const Entry *first = NULL;
    for (size_t i = 0; i < list->listing_count; i++) {
        Listing *const listing = &list->listings[i];
        count += listing_select(listing, is_other_file);
        if (!first && count > 0) {
            first = listing->selection[0];
        }
    }
    Description description = {""};
    if (first) {
        const int room = (int)sizeof description.text - 100; /* leaves enough for the words */
        snprintf(description.text, sizeof description.text,
                 "; %" PRIu64 " other file%s not checked%s %.*s", count, plural(count),
                 count == 1 ? ":" : ", starting with", room, describe_path(first->path).text);
    }
    return description;
}
