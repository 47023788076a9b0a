#include "tool/folders/folder_rules.h"

#include "lib/core/text.h"
#include "tool/folders/answer_file.h"
#include "tool/folders/file_start.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>

typedef struct {
    Listing *listing;
    uint32_t root_length;
    size_t input_count;
    bool has_in_file;
    Listing series; /* the patterns of the inputs with partners, each with the kinds of partner */
} Folder;

/* The file that the listing has in that place, or null. */
static ListedFile *file_in_place(const Folder *folder, const ListedFile *input, Place place) {
    char path[PATH_CAPACITY];
    const Entry entry = {input->path, .root_length = folder->root_length, .places = place};
    return name_answer_file(&entry, place, path) ? listing_find(folder->listing, path) : NULL;
}

/* This takes the first file that exists for the answer file, without opening it. If verify later
 * passes over that file, it corrects the mark. */
static void mark_input(Folder *folder, ListedFile *input, uint32_t places) {
    input->places = (uint8_t)places;
    folder->input_count++;
    for (Place place = NAME_ANS; place <= places; place *= 2) {
        ListedFile *const answers = places & place ? file_in_place(folder, input, place) : NULL;
        if (answers) {
            atomic_store_explicit(&answers->is_answer_file, true, memory_order_relaxed);
            return;
        }
    }
}

static FileStart start_of(const ListedFile *file) {
    if (file->error == SPECIAL_FILE) {
        return START_OTHER;
    }
    InputFile opened;
    const FileStart start = input_open(&opened, file->path, ONLY_REGULAR, NULL)
                                ? start_of_file(opened.fd)
                                : START_UNREADABLE;
    input_close(&opened);
    return start;
}

static bool has_compression_suffix(const ListedFile *file) {
    return file->path[plain_length(file->path)] != '\0';
}

/* A file that cannot be read counts, so that its error is reported. */
static bool starts_as_input(const ListedFile *file) {
    if (has_compression_suffix(file)) {
        return true;
    }
    const FileStart start = start_of(file);
    return start == START_NUMBER || start == START_BINARY || start == START_UNREADABLE;
}

/* ---- Files that are no inputs ---- */

static bool is_undecided(const ListedFile *file) {
    return !file->places && !file->is_answer_file;
}

static const char *name_of(const ListedFile *file) {
    return file->path + directory_length(file->path);
}

static bool has_plain_copy(const Folder *folder, const ListedFile *file) {
    char plain[PATH_CAPACITY];
    return has_compression_suffix(file) && name_with_suffix(plain, file->path, "") &&
           listing_find(folder->listing, plain);
}

/* Whether it is a NAME.ans, NAME.out or NAME.sol beside a NAME.in, even if another is in use. */
static bool belongs_to_in_file(const Folder *folder, const ListedFile *file) {
    char path[PATH_CAPACITY];
    return (has_extension(file->path, ".ans") || has_extension(file->path, ".out") ||
            has_extension(file->path, ".sol")) &&
           find_in_file(folder->listing, file->path, path);
}

/* Both sides of a folder may have a .DS_Store or a .gitkeep, which are not a test. */
static bool may_be_input(const Folder *folder, const ListedFile *file) {
    return is_undecided(file) && name_of(file)[0] != '.' && !has_plain_copy(folder, file) &&
           !(folder->has_in_file && belongs_to_in_file(folder, file));
}

/* ---- Rule 1: *.in ---- */

/* macOS keeps the attributes of NAME in ._NAME, in its zip files and on other systems' disks. */
static void mark_if_in_file(Folder *folder, ListedFile *file) {
    if (has_extension(file->path, ".in") && strncmp(name_of(file), "._", 2) != 0 &&
        !has_plain_copy(folder, file)) {
        mark_input(folder, file, SIBLINGS | PARTNERS);
        folder->has_in_file = true;
    }
}

/* ---- Rules 2 and 3: partners, and the series that they belong to ---- */

/* The files of a series have one of these patterns in common. */
typedef enum { ANY_NUMBERS, ANY_STEM } Pattern;

/* Writes "t/0/in0.txt" for t/12/in7.txt with ANY_NUMBERS. With ANY_STEM it writes "t/12//.txt":
 * no file has that path, so the two kinds of pattern cannot be confused. */
static void write_pattern(char pattern[PATH_CAPACITY], const char *path, Pattern kind) {
    const size_t end = plain_length(path);
    if (kind == ANY_STEM) {
        const size_t stem = stem_length(path);
        snprintf(pattern, PATH_CAPACITY, "%.*s/%.*s", directory_length(path), path,
                 (int)(end - stem), path + stem);
        return;
    }
    size_t length = 0;
    for (size_t at = 0; at < end && length < PATH_CAPACITY - 1; at++) {
        if (!is_digit((uint8_t)path[at])) {
            pattern[length++] = path[at];
        } else if (!is_digit((uint8_t)path[at + 1])) {
            pattern[length++] = '0';
        }
    }
    pattern[length] = '\0';
}

static bool add_series(Folder *folder, const ListedFile *input, Pattern kind) {
    char pattern[PATH_CAPACITY];
    write_pattern(pattern, input->path, kind);
    ListedFile *const series = listing_add(&folder->series, pattern);
    if (series) {
        series->places |= input->places;
    }
    return series != NULL;
}

/* A problem package has both *.in files and pairs such as input_validators/run and
 * output_validators/run. Only their contents tell those from a test. */
static bool is_test(const Folder *folder, const ListedFile *input, const ListedFile *partner) {
    if (!folder->has_in_file || starts_as_input(input)) {
        return true;
    }
    const FileStart start = start_of(partner);
    return start == START_NUMBER || start == START_LABEL;
}

/* Returns false if memory ran out. */
static bool mark_if_partnered(Folder *folder, ListedFile *file) {
    if (!may_be_input(folder, file)) {
        return true;
    }
    for (Place place = WORD_PARTNER; place <= SUFFIX_PARTNER; place *= 2) {
        ListedFile *const partner = file_in_place(folder, file, place);
        if (partner && !partner->error && is_test(folder, file, partner)) {
            mark_input(folder, file, place);
            return add_series(folder, file, ANY_NUMBERS) && add_series(folder, file, ANY_STEM);
        }
    }
    return true;
}

/* The partner that the file ought to have, if it matches a series in this way. */
static Place partner_in_series(const Folder *folder, const ListedFile *file, Pattern kind) {
    char pattern[PATH_CAPACITY];
    write_pattern(pattern, file->path, kind);
    const ListedFile *const series = listing_find(&folder->series, pattern);
    if (!series) {
        return NO_PLACE;
    }
    return series->places & WORD_PARTNER ? WORD_PARTNER : SUFFIX_PARTNER;
}

static void mark_if_in_series(Folder *folder, ListedFile *file) {
    if (!may_be_input(folder, file)) {
        return;
    }
    char partner[PATH_CAPACITY];
    Place place = partner_in_series(folder, file, ANY_NUMBERS);
    if (!place && name_with_output_words(partner, file->path, folder->root_length)) {
        place = partner_in_series(folder, file, ANY_STEM);
        place = place && starts_as_input(file) ? place : NO_PLACE;
    }
    if (place) {
        mark_input(folder, file, place);
    }
}

/* ---- The rules together ---- */

/* A link that leads nowhere hides nothing, whereas any other failure may hide a folder of tests. */
static bool may_hide_inputs(int error) {
    return error > 0 && error != ENOENT && error != ELOOP;
}

/* Applies rules 2 and 3, and then the fallback, to files in byte order. */
static bool mark_undecided(Folder *folder, ListedFile *const *files, size_t count) {
    /* An input must be marked before its partner is considered, so that the partner is never taken
     * for an input. Byte order sees to that, except that 1.gz comes after 1.a. */
    bool has_memory = true;
    for (size_t i = 0; has_memory && i < count; i++) {
        has_memory = !has_compression_suffix(files[i]) || mark_if_partnered(folder, files[i]);
    }
    for (size_t i = 0; has_memory && i < count; i++) {
        has_memory = mark_if_partnered(folder, files[i]);
    }
    for (size_t i = 0; has_memory && i < count; i++) {
        mark_if_in_series(folder, files[i]);
    }
    const bool found_none = folder->input_count == 0;
    for (size_t i = 0; found_none && i < count; i++) {
        const char *const path = files[i]->path;
        if ((has_extension(path, ".txt") || has_extension(path, ".npy")) &&
            may_be_input(folder, files[i])) {
            mark_input(folder, files[i], SIBLINGS);
        }
    }
    return has_memory;
}

bool mark_inputs(Listing *listing, uint32_t root_length) {
    Folder folder = {listing, .root_length = root_length};
    for (size_t i = 0; i < listing->count; i++) {
        ListedFile *const file = files_of(listing)[i];
        if (may_hide_inputs(file->error)) {
            file->places = SIBLINGS;
        } else {
            mark_if_in_file(&folder, file);
        }
    }
    const size_t count = listing_sort(listing, is_undecided);
    const bool has_memory = mark_undecided(&folder, files_of(listing), count);
    listing_free(&folder.series);
    return has_memory;
}
