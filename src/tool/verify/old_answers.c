/* Reads an existing answer file, to learn what replacing it would lose. */
#include "tool/verify/verify.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* ---- What the file holds ---- */

typedef struct {
    InputFile *file;
    Digest digest;
    bool has_wrong_label;
    bool has_comment;
    bool after_hash;     /* whether the last byte read was a # */
    tetro_answer second; /* the first answer that is not first on its line; or all zero */
} Contents;

/* The library's reader skips comments silently, so this looks for them as it reads the file.
 * A # starts a comment unless it starts a label. Zero bytes are skipped, so that UTF-16 reads as
 * ASCII. */
static ptrdiff_t read_and_find_comments(void *context, void *buffer, size_t capacity,
                                        int may_wait) {
    Contents *const contents = context;
    const ptrdiff_t size = input_read(contents->file, buffer, capacity, may_wait);
    for (ptrdiff_t i = 0; i < size; i++) {
        const uint8_t byte = ((const uint8_t *)buffer)[i];
        if (byte != '\0') {
            contents->has_comment |= contents->after_hash && !is_digit(byte);
            contents->after_hash = byte == '#';
        }
    }
    contents->has_comment |= size == 0 && contents->after_hash;
    return size;
}

/* Returns false after setting the file's `failure`. */
static bool read_contents(Contents *contents) {
    InputFile *const file = contents->file;
    const tetro_input input = {.read = read_and_find_comments, .context = contents};
    tetro_answers *const answers = start_answers(file, input);
    uint64_t last_line = 0;
    for (const tetro_answer *answer; (answer = read_answer(file, answers));) {
        digest_add(&contents->digest, answer->value);
        contents->has_wrong_label |=
            answer->label >= 0 && (uint64_t)answer->label != contents->digest.count;
        if (answer->line == last_line && contents->second.line == 0) {
            contents->second = *answer;
        }
        last_line = answer->line;
    }
    tetro_answers_free(answers);
    return !has_failed(&file->failure);
}

bool holds_answers(InputFile *file, Digest expected) {
    Contents contents = {.file = file};
    return read_contents(&contents) && !contents.has_wrong_label &&
           contents.digest.count == expected.count && contents.digest.hash == expected.hash;
}

/* ---- Links ---- */

static bool is_link(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

/* Whether the input would have this answer file, if it were found with these candidates. The input
 * is a link's target, so the directory that would be named for it is unknown. That directory
 * decides which words of a partner's path change, so each one above the input is tried. */
static bool may_have_answer_file(const char *input_path, uint8_t candidates, FileId name) {
    for (const char *slash = input_path; slash; slash = strchr(slash + 1, '/')) {
        const Entry input = {input_path, .root_length = (uint32_t)(slash - input_path),
                             .candidates = candidates};
        char path[PATH_CAPACITY];
        name_updated_file(&input, path);
        if (same_file(id_of_name(path), name)) {
            return true;
        }
    }
    return false;
}

static bool are_links_to_one_test(const char *input_path, const char *path) {
    char input[PATH_CAPACITY];
    char in_file[PATH_CAPACITY];
    if (!is_link(input_path) || !realpath(input_path, input) ||
        find_other_in_file(input, in_file)) {
        return false;
    }
    const FileId name = id_of_name(path);
    if (has_extension(input, ".in")) {
        return may_have_answer_file(input, SIBLINGS | PARTNERS, name);
    }
    return may_have_answer_file(input, SIBLINGS, name) ||
           may_have_answer_file(input, WORD_PARTNER, name) ||
           may_have_answer_file(input, SUFFIX_PARTNER, name);
}

/* ---- The decision ---- */

Failure check_replaceable(const InputFile *input, const char *path, bool *has_answers) {
    InputFile file;
    Contents contents = {.file = &file};
    Failure failure = {.path = path};
    input_open(&file, path, ONLY_REGULAR);
    if (same_file(file.id, input->id)) {
        failure.path = input->path;
        fault_at(&failure.fault, 0, 0, "its answers would replace it");
    } else if (is_link(path) && !are_links_to_one_test(input->path, path)) {
        fault_at(&failure.fault, 0, 0,
                 "the file is a symbolic link that does not lead to the right answers; nothing is "
                 "written through it");
    } else if (file.error_number != ENOENT) {
        if (!read_contents(&contents)) {
            failure = file.failure;
        } else if (contents.second.line > 0) {
            fault_at(&failure.fault, contents.second.line, contents.second.column,
                     "the line has several numbers");
        } else if (contents.has_comment) {
            fault_at(&failure.fault, 0, 0, "the file has a comment");
        }
        if (failure.fault.status == TETRO_BAD_DATA) {
            fault_append(&failure.fault, "; only a file of answers, one a line, is replaced");
        }
    }
    input_close(&file);
    *has_answers = contents.digest.count > 0;
    return failure;
}
