/* The rules that pick the inputs from a directory. They are applied in this order:
 *
 * 1. Each *.in is an input.
 * 2. So is each file that has a partner, as input1.txt has output1.txt, and 01 has 01.a.
 * 3. So is each file that lacks its partner, but is in a series with an input of rule 2.
 * 4. If there is no input so far, each *.txt and *.npy is one. */

#include "tool/folders/answer_file.h"

#include <errno.h>
#include <search.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    bool has_in_file;
    void *series; /* a tsearch tree of the patterns that the inputs of rule 2 have */
} Folder;

bool is_input(const Entry *file) {
    /* A link that leads nowhere hides nothing, but any other error may hide a folder of tests. */
    const int error = file->error;
    return file->candidates ||
           (error && error != SPECIAL_FILE && error != ENOENT && error != ELOOP);
}

bool is_other_file(const Entry *file) {
    return !file->is_answer_file && !is_input(file);
}

/* This marks the first candidate that exists as the answer file, without opening it. If verify
 * later passes over that file, it corrects the mark. */
static void mark_input(Entry *input, uint8_t candidates) {
    input->candidates = candidates;
    for (Candidate candidate = NAME_ANS; candidate <= candidates; candidate *= 2) {
        char path[PATH_CAPACITY];
        const bool has_path = (candidates & candidate) && name_candidate(input, candidate, path);
        Entry *const answers = has_path ? listing_find(input->listing, path) : NULL;
        if (answers) {
            input->first_listed = (uint8_t)candidate;
            atomic_store_explicit(&answers->is_answer_file, true, memory_order_relaxed);
            return;
        }
    }
}

static FileStart start_of(const Entry *file) {
    if (file->error == SPECIAL_FILE) {
        return START_OTHER;
    }
    InputFile opened;
    input_open(&opened, file->path, ONLY_REGULAR);
    const FileStart start = start_of_file(opened.fd);
    input_close(&opened);
    return start;
}

/* A file that cannot be read counts, so that its error is reported. */
static bool starts_as_input(const Entry *file) {
    const FileStart start = has_compression_suffix(file->path) ? START_BINARY : start_of(file);
    return start == START_NUMBER || start == START_BINARY || start == START_UNREADABLE;
}

/* ---- Files that are never inputs ---- */

static const char *name_of(const Entry *file) {
    return file->path + directory_length(file->path);
}

static bool has_plain_copy(const Entry *file) {
    char plain[PATH_CAPACITY];
    return has_compression_suffix(file->path) && name_with_suffix(plain, file->path, "") &&
           listing_find(file->listing, plain);
}

/* Whether it is a NAME.ans, NAME.out or NAME.sol beside a NAME.in, even if another is in use. */
static bool belongs_to_in_file(const Entry *file) {
    char in_file[PATH_CAPACITY];
    return (has_extension(file->path, ".ans") || has_extension(file->path, ".out") ||
            has_extension(file->path, ".sol")) &&
           find_in_file(file->listing, file->path, in_file);
}

/* For rules 2 to 4. Both in/ and out/ may have a .DS_Store or a .gitkeep, which are not a test. */
static bool may_be_input(const Entry *file) {
    return is_other_file(file) && name_of(file)[0] != '.' && !has_plain_copy(file) &&
           !belongs_to_in_file(file);
}

/* ---- Series ---- */

/* The paths in a series differ only in their numbers, or only in their stems. */
typedef enum { ANY_NUMBERS, ANY_STEM } Series;

/* Writes a string that all the files of a series have in common. Its first byte is their kind of
 * partner. For t/12/in7.txt, the rest is "t/0/in0.txt" with ANY_NUMBERS, and "t/12//.txt" with
 * ANY_STEM. No stem is empty, so the two cannot be confused. */
static void write_pattern(char pattern[PATH_CAPACITY], const char *path, Series series,
                          Candidate partner) {
    const size_t end = plain_length(path);
    if (series == ANY_STEM) {
        const size_t stem = stem_length(path);
        snprintf(pattern, PATH_CAPACITY, "%c%.*s/%.*s", (int)partner, directory_length(path), path,
                 (int)(end - stem), path + stem);
        return;
    }
    size_t length = 0;
    pattern[length++] = (char)partner;
    for (size_t at = 0; at < end && length < PATH_CAPACITY - 1; at++) {
        if (!is_digit((uint8_t)path[at])) {
            pattern[length++] = path[at];
        } else if (!is_digit((uint8_t)path[at + 1])) {
            pattern[length++] = '0';
        }
    }
    pattern[length] = '\0';
}

static int compare_patterns(const void *a, const void *b) {
    return strcmp(a, b);
}

/* Returns false if memory ran out. */
static bool add_series(Folder *folder, const Entry *input, Series series) {
    char pattern[PATH_CAPACITY];
    write_pattern(pattern, input->path, series, input->candidates);
    char *const copy = strdup(pattern);
    char *const *const stored = copy ? tsearch(copy, &folder->series, compare_patterns) : NULL;
    if (!stored || *stored != copy) {
        free(copy);
    }
    return stored != NULL;
}

/* The kind of partner that the file ought to have; or NO_CANDIDATE if it is in no such series. */
static Candidate partner_in_series(const Folder *folder, const Entry *file, Series series) {
    for (Candidate partner = WORD_PARTNER; partner <= SUFFIX_PARTNER; partner *= 2) {
        char pattern[PATH_CAPACITY];
        write_pattern(pattern, file->path, series, partner);
        if (tfind(pattern, &folder->series, compare_patterns)) {
            return partner;
        }
    }
    return NO_CANDIDATE;
}

/* ---- The rules ---- */

/* macOS keeps the attributes of NAME in ._NAME, in its zip files and on other systems' disks. */
static void mark_if_in_file(Folder *folder, Entry *file) {
    if (has_extension(file->path, ".in") && !is_input(file) &&
        strncmp(name_of(file), "._", 2) != 0 && !has_plain_copy(file)) {
        mark_input(file, SIBLINGS | PARTNERS);
        folder->has_in_file = true;
    }
}

/* A problem package has both *.in files and pairs such as input_validators/run and
 * output_validators/run. Only their contents tell those from a test. */
static bool is_test(const Folder *folder, const Entry *input, const Entry *partner) {
    if (!folder->has_in_file || starts_as_input(input)) {
        return true;
    }
    const FileStart start = start_of(partner);
    return start == START_NUMBER || start == START_LABEL;
}

/* A compressed partner cannot be read, but it shows that the file is a test. verify then reports
 * the plain partner as missing. Returns false if memory ran out. */
static bool mark_if_partnered(Folder *folder, Entry *file) {
    for (Candidate kind = WORD_PARTNER; kind <= SUFFIX_PARTNER && may_be_input(file); kind *= 2) {
        char path[PATH_CAPACITY];
        const bool found =
            name_candidate(file, kind, path) && find_plain_or_compressed(file->listing, path);
        Entry *const partner = found ? listing_find(file->listing, path) : NULL;
        if (partner && !partner->error && is_test(folder, file, partner)) {
            file->candidates = (uint8_t)kind;
            partner->is_answer_file = true;
            return add_series(folder, file, ANY_NUMBERS) && add_series(folder, file, ANY_STEM);
        }
    }
    return true;
}

static void mark_if_in_series(const Folder *folder, Entry *file) {
    if (!may_be_input(file)) {
        return;
    }
    char path[PATH_CAPACITY];
    Candidate partner = partner_in_series(folder, file, ANY_NUMBERS);
    if (!partner && name_with_output_words(path, file->path, file->root_length)) {
        partner = partner_in_series(folder, file, ANY_STEM);
        partner = partner && starts_as_input(file) ? partner : NO_CANDIDATE;
    }
    if (partner) {
        mark_input(file, (uint8_t)partner);
    }
}

bool mark_inputs(Listing *listing) {
    Folder folder = {0};
    for (size_t i = 0; i < listing->count; i++) {
        mark_if_in_file(&folder, listed_at(listing, i));
    }
    const size_t count = listing_select(listing, is_other_file);
    Entry *const *const files = listing->selection;
    /* An input must be marked before its partner is considered, so that the partner is never taken
     * for an input. Byte order sees to that, except that 1.gz comes after 1.a. */
    bool has_memory = true;
    for (size_t i = 0; has_memory && i < count; i++) {
        has_memory =
            !has_compression_suffix(files[i]->path) || mark_if_partnered(&folder, files[i]);
    }
    for (size_t i = 0; has_memory && i < count; i++) {
        has_memory = mark_if_partnered(&folder, files[i]);
    }
    for (size_t i = 0; folder.series && i < count; i++) {
        mark_if_in_series(&folder, files[i]);
    }
    const bool found_none = !folder.has_in_file && !folder.series;
    for (size_t i = 0; found_none && i < count; i++) {
        const char *const path = files[i]->path;
        if ((has_extension(path, ".txt") || has_extension(path, ".npy")) &&
            may_be_input(files[i])) {
            mark_input(files[i], SIBLINGS);
        }
    }
    while (folder.series) {
        char *const pattern = *(char **)folder.series;
        tdelete(pattern, &folder.series, compare_patterns);
        free(pattern);
    }
    return has_memory;
}
