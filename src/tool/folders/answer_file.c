#include "tool/folders/answer_file.h"

#include "tool/folders/file_start.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>

static bool name_place(const Entry *input, Place place, char path[PATH_CAPACITY]) {
    switch (place) {
    case NAME_ANS: return name_sibling(path, input->path, ".ans");
    case NAME_OUT: return name_sibling(path, input->path, ".out");
    case NAME_SOL: return name_sibling(path, input->path, ".sol");
    case WORD_PARTNER: return name_with_output_words(path, input->path, input->root_length);
    default: return name_with_suffix(path, input->path, ".a");
    }
}

bool name_answer_file(const Entry *input, Place place, char path[PATH_CAPACITY]) {
    if (!(input->places & place) || !name_place(input, place, path)) {
        return false;
    }
    /* The partner of a.in is a.out. It must not get a second chance if it was passed over. */
    const bool repeats_name_out = place == WORD_PARTNER && (input->places & NAME_OUT) &&
                                  strncmp(path, input->path, stem_length(input->path)) == 0;
    return !repeats_name_out && strcmp(path, input->path) != 0;
}

/* A link that leads nowhere exists, so that it fails and is not overlooked. */
static bool exists(const Listing *listing, const char *path) {
    struct stat status;
    return listing ? listing_find(listing, path) != NULL : lstat(path, &status) == 0;
}

/* A NAME.out or NAME.sol may be a compiler's a.out, source code, or a directory of solutions. */
static bool is_passed_over(Place place, const InputFile *file) {
    if ((place != NAME_OUT && place != NAME_SOL) || file->fd < 0) {
        return false;
    }
    if (!file->regular) {
        return S_ISDIR(file->descriptor.status.st_mode);
    }
    const FileStart start = start_of_file(file->fd);
    return start == START_OTHER || start == START_BINARY;
}

static bool open_unless_passed_over(Place place, Expected expected, const char *path,
                                    InputFile *file) {
    input_open(file, path, place & PARTNERS ? ONLY_REGULAR : expected, NULL);
    const bool absent = file->error_number == ENOENT && !exists(NULL, path);
    if (absent || is_passed_over(place, file)) {
        input_close(file);
        return false;
    }
    return true;
}

Place open_answer_file(const Entry *input, Place after, Expected expected, char path[PATH_CAPACITY],
                       InputFile *file) {
    for (Place place = after ? after * 2 : NAME_ANS; place <= input->places; place *= 2) {
        if (!name_answer_file(input, place, path)) {
            continue;
        }
        ListedFile *const listed = input->listing ? listing_find(input->listing, path) : NULL;
        const bool found =
            (listed || !input->listing) && open_unless_passed_over(place, expected, path, file);
        /* The listing was marked by names alone, which cannot tell what is passed over. */
        if (listed && !after) {
            atomic_store_explicit(&listed->is_answer_file, found, memory_order_relaxed);
        }
        if (found) {
            return place;
        }
    }
    return NO_PLACE;
}

static bool is_in_other_existing_folder(char *path, const char *input_path) {
    const int length = directory_length(path);
    if (length == directory_length(input_path) && memcmp(path, input_path, (size_t)length) == 0) {
        return false;
    }
    const char first_of_name = path[length];
    path[length] = '\0';
    struct stat status;
    const bool folder_exists = stat(path, &status) == 0;
    path[length] = first_of_name;
    return folder_exists;
}

void name_new_answer_file(const Entry *input, char path[PATH_CAPACITY]) {
    Place place = needs_partner(input) ? input->places : NAME_ANS;
    if (place == NAME_ANS && name_answer_file(input, WORD_PARTNER, path) &&
        is_in_other_existing_folder(path, input->path)) {
        place = WORD_PARTNER;
    }
    if (!name_place(input, place, path)) {
        path[0] = '\0';
    }
}

void name_updated_file(const Entry *input, char path[PATH_CAPACITY]) {
    /* Only a NAME.out or NAME.sol has to be opened to be recognised. */
    if (name_answer_file(input, NAME_ANS, path) && exists(input->listing, path)) {
        return;
    }
    InputFile file;
    if (!needs_partner(input) && open_answer_file(input, NO_PLACE, ONLY_REGULAR, path, &file)) {
        input_close(&file);
    } else {
        name_new_answer_file(input, path);
    }
}

bool find_in_file(const Listing *listing, const char *sibling, char path[PATH_CAPACITY]) {
    bool found = name_sibling(path, sibling, ".in") && exists(listing, path);
    for (size_t i = 0; !found && i < COUNT_OF(compression_suffixes); i++) {
        char extension[sizeof ".in.zst"];
        stpcpy(stpcpy(extension, ".in"), compression_suffixes[i]);
        found = name_sibling(path, sibling, extension) && exists(listing, path);
    }
    return found;
}
