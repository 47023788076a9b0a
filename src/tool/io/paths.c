#include "tool/io/paths.h"

#include "tool/io/system.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

/* ---- Names ---- */

char *join_text(const char *front, size_t length, const char *middle, const char *back) {
    const size_t size = length + strlen(middle) + strlen(back) + 1;
    char *const text = malloc(size);
    if (text) {
        memcpy(text, front, length);
        stpcpy(stpcpy(text + length, middle), back);
    }
    return text;
}

/* Whether the first `length` bytes of the text end so. */
static bool ends_with(const char *text, size_t length, const char *suffix) {
    const size_t size = strlen(suffix);
    return length >= size && memcmp(text + length - size, suffix, size) == 0;
}

static size_t length_without_compression(const char *path) {
    static const char *const suffixes[] = {".gz", ".zst", ".xz", ".bz2"};
    const size_t length = strlen(path);
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        if (ends_with(path, length, suffixes[i])) {
            return length - strlen(suffixes[i]);
        }
    }
    return length;
}

bool name_sibling(char sibling[PATH_CAPACITY], const char *path, const char *extension) {
    const size_t name = (size_t)directory_length(path);
    const size_t length = length_without_compression(path);
    size_t stem = length;
    for (size_t at = name; at < length; at++) {
        if (path[at] == '.') {
            stem = at;
        }
    }
    if (stem + strlen(extension) >= PATH_CAPACITY) {
        return false;
    }
    stpcpy(stpncpy(sibling, path, stem), extension);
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

/* ---- Lists ---- */

static bool look_up(const char *path, struct stat *status) {
    return (strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, status) : stat(path, status)) == 0;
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

static void shorten_list(PathList *list, size_t count) {
    for (; list->count > count; list->count--) {
        free(entry_at(list, list->count - 1)->path);
    }
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(((const Entry *)a)->path, ((const Entry *)b)->path);
}

/* ---- The walk ---- */

/* Takes a file's name, without its directory. */
typedef bool NameFilter(const char *name);

/* Both sides of a folder may have a .DS_Store or a .gitkeep, which are no test and its partner. */
static bool is_not_hidden(const char *name) {
    return name[0] != '.';
}

/* macOS keeps the attributes of NAME in ._NAME, in its zip files and on other systems' disks. */
static bool is_plain_input(const char *name) {
    return ends_with(name, strlen(name), ".in") && strncmp(name, "._", 2) != 0;
}

/* A link that leads nowhere hides nothing, whereas any other failure may hide a folder of tests. */
static bool may_hide_inputs(int error) {
    return error > 0 && error != ENOENT && error != ELOOP;
}

/* The directories that a walk is inside. Links are followed, but never back into one of these. */
typedef struct Ancestor {
    struct stat status;
    const struct Ancestor *parent;
} Ancestor;

static bool walk(PathList *list, NameFilter *wanted, const char *path, const Ancestor *self);

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
static bool visit(PathList *list, NameFilter *wanted, const char *path, const Ancestor *parent) {
    Ancestor self = {.parent = parent};
    const bool is_wanted = wanted(path + directory_length(path));
    if (stat(path, &self.status) != 0) {
        const int error = errno;
        return !(is_wanted || may_hide_inputs(error)) || add_path(list, path, error);
    }
    if (!S_ISDIR(self.status.st_mode)) {
        const int error = S_ISREG(self.status.st_mode) ? 0 : SPECIAL_FILE;
        return !is_wanted || add_path(list, path, error);
    }
    for (const Ancestor *ancestor = parent; ancestor; ancestor = ancestor->parent) {
        if (ancestor->status.st_dev == self.status.st_dev &&
            ancestor->status.st_ino == self.status.st_ino) {
            return true;
        }
    }
    return walk(list, wanted, path, &self);
}

/* Wanted regular files go to `list`, and whatever needs a closer look to `others`. */
static bool read_directory(const char *path, NameFilter *wanted, PathList *list, PathList *others) {
    DIR *const directory = opendir(path);
    if (!directory) {
        return add_path(list, path, errno);
    }
    const size_t length = strlen(path);
    const char *const slash = path[length - 1] == '/' ? "" : "/";
    bool has_memory = true;
    while (has_memory) {
        errno = 0;
        const struct dirent *const entry = readdir(directory);
        if (!entry) {
            has_memory = errno == 0 || add_path(list, path, errno);
            break;
        }
        const char *const name = entry->d_name;
        if (system_is_regular(entry)) {
            if (wanted(name)) {
                has_memory = add_entry(list, (Entry){.path = join_text(path, length, slash, name)});
            }
        } else if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0) {
            has_memory = add_entry(others, (Entry){.path = join_text(path, length, slash, name)});
        }
    }
    closedir(directory);
    return has_memory;
}

/* A directory is closed before those inside it are opened, so depth takes no descriptors. */
// NOLINTNEXTLINE(misc-no-recursion)
static bool walk(PathList *list, NameFilter *wanted, const char *path, const Ancestor *self) {
    PathList others = {0};
    bool has_memory = read_directory(path, wanted, list, &others);
    for (size_t i = 0; has_memory && i < others.count; i++) {
        has_memory = visit(list, wanted, entry_at(&others, i)->path, self);
    }
    path_list_free(&others);
    return has_memory;
}

/* ---- Partners ---- */

/* Bytes beyond ASCII count as letters, so that an accent does not end a word. */
static bool is_letter(char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || (uint8_t)byte >= 0x80;
}

/* The two places where a partner may be, in order of preference. */
typedef enum { OUTPUT_FOR_INPUT, WITH_SUFFIX_A, NAMING_COUNT } Naming;

/* A new string, or null without memory. Words in the first `kept` bytes stay as they are. */
static char *name_partner(const char *path, size_t kept, Naming naming) {
    if (naming == WITH_SUFFIX_A) {
        return join_text(path, strlen(path), "", ".a");
    }
    char *const partner = malloc(strlen(path) * 3 / 2 + 1); /* two letters may become three */
    if (!partner) {
        return NULL;
    }
    char *end = stpncpy(partner, path, kept);
    for (const char *word = path + kept; *word;) {
        size_t length = 1;
        while (is_letter(word[0]) && is_letter(word[length])) {
            length++;
        }
        if ((length == 2 || length == 5) && strncasecmp(word, "input", length) == 0) {
            *end++ = word[0] == 'I' ? 'O' : 'o';
            end = stpcpy(end, word[1] == 'N' ? "UT" : "ut");
            end = stpncpy(end, word + 2, length - 2);
        } else {
            end = stpncpy(end, word, length);
        }
        word += length;
    }
    *end = '\0';
    return partner;
}

static bool attach_partner(Entry *input, const char *partner) {
    const size_t sizes[] = {strlen(input->path) + 1, strlen(partner) + 1};
    char *const both = realloc(input->path, sizes[0] + sizes[1]);
    if (both) {
        memcpy(both + sizes[0], partner, sizes[1]);
        input->path = both;
        input->has_partner = true;
    }
    return both != NULL;
}

/* Takes the next byte, or a whole run of digits, which counts as a single 0. */
static char take_byte_or_number(const char **text) {
    if (!isdigit((uint8_t) * *text)) {
        return *(*text)++;
    }
    while (isdigit((uint8_t) * *text)) {
        ++*text;
    }
    return '0';
}

static int compare_without_numbers(const void *a, const void *b) {
    const char *first = ((const Entry *)a)->path;
    const char *second = ((const Entry *)b)->path;
    for (;;) {
        const char byte = take_byte_or_number(&first);
        const int order = byte - take_byte_or_number(&second);
        if (order != 0 || byte == '\0') {
            return order;
        }
    }
}

/* All that lies below one directory. */
typedef struct {
    Entry *files; /* in byte order */
    size_t count;
    size_t root_length; /* of the directory's own path, with which each file's starts */
} Folder;

static bool is_compressed_input(const char *path) {
    return ends_with(path, length_without_compression(path), ".in");
}

static bool needs_partner(const Entry *file) {
    return !file->has_partner && !may_hide_inputs(file->error) && !is_compressed_input(file->path);
}

static bool has_regular_file(const Folder *folder, const Entry *sought) {
    const Entry *const found =
        bsearch(sought, folder->files, folder->count, sizeof *found, compare_paths);
    return found && !found->error;
}

/* Gives a partner to each file that needs one, if another regular file has that name. */
static bool find_partners(const Folder *folder, Naming naming) {
    bool has_memory = true;
    for (size_t i = 0; has_memory && i < folder->count; i++) {
        Entry *const file = &folder->files[i];
        if (needs_partner(file)) {
            const Entry partner = {.path = name_partner(file->path, folder->root_length, naming)};
            has_memory = partner.path != NULL;
            if (has_memory && compare_paths(&partner, file) != 0 &&
                has_regular_file(folder, &partner)) {
                has_memory = attach_partner(file, partner.path);
            }
            free(partner.path);
        }
    }
    return has_memory;
}

/* A partner with the suffix starts with its input's whole path. One with other words never does. */
static Naming naming_of(const Entry *input) {
    const bool suffixed = strncmp(partner_of(input), input->path, strlen(input->path)) == 0;
    return suffixed ? WITH_SUFFIX_A : OUTPUT_FOR_INPUT;
}

/* A file that differs only in its numbers from an input with this naming is a test whose answers
 * are missing. It gets the partner that it ought to have. */
static bool name_missing_partners(const Folder *folder, Naming naming, Entry *models) {
    size_t count = 0;
    for (size_t i = 0; i < folder->count; i++) {
        const Entry *const file = &folder->files[i];
        /* Most files are like the one before, and one model serves for them all. */
        if (file->has_partner && naming_of(file) == naming &&
            (count == 0 || compare_without_numbers(file, &models[count - 1]) != 0)) {
            models[count++] = *file;
        }
    }
    qsort(models, count, sizeof *models, compare_without_numbers);
    bool has_memory = true;
    for (size_t i = 0; has_memory && i < folder->count; i++) {
        Entry *const file = &folder->files[i];
        if (needs_partner(file) &&
            bsearch(file, models, count, sizeof *models, compare_without_numbers)) {
            char *const partner = name_partner(file->path, folder->root_length, naming);
            has_memory = partner && attach_partner(file, partner);
            free(partner);
        }
    }
    return has_memory;
}

/* Of the files from `first` on, which are in byte order, keeps the inputs and the failures. */
static bool keep_inputs(PathList *list, size_t first, size_t root_length) {
    const Folder folder = {(Entry *)list->entries.data + first, list->count - first, root_length};
    Entry *const models = malloc(folder.count * sizeof *models);
    const bool has_memory = models && find_partners(&folder, OUTPUT_FOR_INPUT) &&
                            find_partners(&folder, WITH_SUFFIX_A) &&
                            name_missing_partners(&folder, OUTPUT_FOR_INPUT, models) &&
                            name_missing_partners(&folder, WITH_SUFFIX_A, models);
    free(models);
    size_t kept = 0;
    for (size_t i = 0; i < folder.count; i++) {
        if (needs_partner(&folder.files[i])) {
            free(folder.files[i].path);
        } else {
            folder.files[kept++] = folder.files[i];
        }
    }
    list->count = first + kept;
    return has_memory;
}

/* ---- The command line ---- */

static bool has_plain_input(const PathList *list, size_t first) {
    for (size_t i = first; i < list->count; i++) {
        const char *const path = entry_at(list, i)->path;
        if (is_plain_input(path + directory_length(path))) {
            return true;
        }
    }
    return false;
}

/* Finding partners takes every file's name. A folder of *.in files is spared that, at the cost of a
 * second walk for the others. */
static bool add_directory(PathList *list, const char *path, const Ancestor *root) {
    const size_t first = list->count;
    if (!walk(list, is_plain_input, path, root)) {
        return false;
    }
    const bool seeks_partners = !has_plain_input(list, first);
    if (seeks_partners) {
        shorten_list(list, first);
        if (!walk(list, is_not_hidden, path, root)) {
            return false;
        }
    }
    if (list->count > first) {
        qsort((Entry *)list->entries.data + first, list->count - first, sizeof(Entry),
              compare_paths);
        if (seeks_partners && !keep_inputs(list, first, strlen(path))) {
            return false;
        }
    }
    return list->count > first || add_path(list, path, NO_INPUTS);
}

static bool add_argument(PathList *list, const char *path) {
    Ancestor root = {0};
    const bool exists = look_up(path, &root.status);
    const bool standard_input = strcmp(path, "-") == 0;
    if (exists && S_ISDIR(root.status.st_mode) && !standard_input) {
        return add_directory(list, path, &root);
    }
    const bool streams = standard_input || (exists && !S_ISREG(root.status.st_mode));
    return add_entry(list, (Entry){copy_of(path), .named = true, .streams = streams});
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
    shorten_list(list, 0);
    buffer_free(&list->entries);
}
