/* Names the candidates for an input's answer file, and picks the first that qualifies. */
#include "tool/folders/answer_file.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>

/* A link that leads nowhere exists, so that it fails and is not overlooked. */
static bool exists(const Listing *listing, const char *path) {
    struct stat status;
    return listing ? listing_find(listing, path) != NULL : lstat(path, &status) == 0;
}

bool find_plain_or_compressed(const Listing *listing, char path[PATH_CAPACITY]) {
    bool found = exists(listing, path);
    for (size_t i = 0; !found && i < COUNT_OF(compression_suffixes); i++) {
        found = name_with_suffix(path, path, compression_suffixes[i]) && exists(listing, path);
    }
    return found;
}

bool find_in_file(const Listing *listing, const char *path, char in_file[PATH_CAPACITY]) {
    return name_sibling(in_file, path, ".in") && find_plain_or_compressed(listing, in_file);
}

bool find_other_in_file(const char *path, char in_file[PATH_CAPACITY]) {
    return !has_extension(path, ".in") && find_in_file(NULL, path, in_file) &&
           is_file(id_of_input(in_file)) && !same_file(id_of_input(in_file), id_of_input(path));
}

bool name_candidate(const Entry *input, Candidate candidate, char path[PATH_CAPACITY]) {
    if (candidate == SUFFIX_PARTNER) {
        return name_with_suffix(path, input->path, ".a");
    }
    if (candidate == WORD_PARTNER) {
        /* A *.in cannot have the NAME.out of a *.in as its partner. So a.in does not try a.out
         * twice, and edge-in.in does not take edge-out.out from edge-out.in. */
        char in_file[PATH_CAPACITY];
        return name_with_output_words(path, input->path, input->root_length) &&
               !((input->candidates & NAME_OUT) && find_in_file(input->listing, path, in_file));
    }
    const char *const extension = candidate == NAME_ANS   ? ".ans"
                                  : candidate == NAME_OUT ? ".out"
                                                          : ".sol";
    return name_sibling(path, input->path, extension) && strcmp(path, input->path) != 0;
}

/* A NAME.out or NAME.sol may be a compiler's a.out, source code, or a directory of solutions. */
static bool is_passed_over(Candidate candidate, const InputFile *file) {
    if ((candidate != NAME_OUT && candidate != NAME_SOL) || file->fd < 0) {
        return false;
    }
    if (!file->regular) {
        return S_ISDIR(file->descriptor.status.st_mode);
    }
    const FileStart start = start_of_file(file->fd);
    return start == START_OTHER || start == START_BINARY;
}

/* Looking in a large listing costs cache misses, so it is skipped where the answer is known. */
bool may_have_candidate(const Entry *input, Candidate candidate, char path[PATH_CAPACITY]) {
    return (input->candidates & candidate) && candidate >= input->first_listed &&
           name_candidate(input, candidate, path) &&
           (!input->listing || candidate == input->first_listed ||
            listing_find(input->listing, path));
}

Candidate open_answer_file(const Entry *input, Candidate after, Expected expected,
                           char path[PATH_CAPACITY], InputFile *file) {
    for (Candidate next = after ? after * 2 : NAME_ANS; next <= input->candidates; next *= 2) {
        if (!may_have_candidate(input, next, path)) {
            continue;
        }
        input_open(file, path, next & PARTNERS ? ONLY_REGULAR : expected);
        const bool absent = file->error_number == ENOENT && !exists(NULL, path);
        const bool qualifies = !absent && !is_passed_over(next, file);
        /* The listing was marked by names alone, which cannot tell what is passed over. */
        const bool mark_is_wrong = !after && qualifies != (next == input->first_listed);
        Entry *const listed =
            mark_is_wrong && input->listing ? listing_find(input->listing, path) : NULL;
        if (listed) {
            atomic_store_explicit(&listed->is_answer_file, qualifies, memory_order_relaxed);
        }
        if (qualifies) {
            return next;
        }
        input_close(file);
    }
    return NO_CANDIDATE;
}

static bool is_in_other_existing_folder(const char *path, const char *input_path) {
    struct stat status;
    const Directory folder = directory_of(path);
    return strcmp(folder.path, directory_of(input_path).path) != 0 &&
           stat(folder.path, &status) == 0;
}

void name_new_answer_file(const Entry *input, char path[PATH_CAPACITY]) {
    if (input->candidates == (SIBLINGS | PARTNERS) && name_candidate(input, WORD_PARTNER, path) &&
        is_in_other_existing_folder(path, input->path)) {
        return;
    }
    if (needs_partner(input) ? !name_candidate(input, input->candidates, path)
                             : !name_sibling(path, input->path, ".ans")) {
        path[0] = '\0';
    }
}

void name_updated_file(const Entry *input, char path[PATH_CAPACITY]) {
    /* A NAME.ans is never passed over, so it need not be opened. */
    if (may_have_candidate(input, NAME_ANS, path) && (input->listing || exists(NULL, path))) {
        return;
    }
    InputFile file;
    if (!needs_partner(input) && open_answer_file(input, NO_CANDIDATE, ONLY_REGULAR, path, &file)) {
        input_close(&file);
    } else {
        name_new_answer_file(input, path);
    }
}
