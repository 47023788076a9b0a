#include "tool/verify/old_answers.h"

#include "tool/folders/answer_file.h"
#include "tool/verify/comparer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* ---- What the file holds ---- */

typedef struct {
    InputFile *file;
    Digest digest;
    bool has_wrong_label;
    bool has_comment;
    bool after_hash; /* whether the last byte read was a # */
    tetro_answer
        second; /* the first answer that shares its line with an earlier one; or all zero */
} Contents;

/* The library's reader skips comments silently, so they are sought in the bytes on their way to it.
 * A # starts a comment unless it starts a label. Zero bytes are the upper halves of UTF-16. */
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

static Failure read_contents(Contents *contents) {
    InputFile *const file = contents->file;
    if (has_failed(&file->failure)) {
        return file->failure;
    }
    const tetro_input input = {.read = read_and_find_comments, .context = contents};
    tetro_answers *answers = NULL;
    if (tetro_answers_new(&input, &answers) != TETRO_OK) {
        return failure_of_no_memory(file->path);
    }
    const tetro_answer *answer = NULL;
    tetro_status reading = TETRO_OK;
    uint64_t last_line = 0;
    while ((reading = tetro_answers_next(answers, &answer)) == TETRO_OK && answer) {
        digest_add(&contents->digest, answer->value);
        contents->has_wrong_label |=
            answer->label >= 0 && (uint64_t)answer->label != contents->digest.count;
        if (answer->line == last_line && contents->second.line == 0) {
            contents->second = *answer;
        }
        last_line = answer->line;
    }
    const Failure failure = failure_of_answers(file, answers, reading);
    tetro_answers_free(answers);
    return failure;
}

bool holds_answers(InputFile *file, Digest expected) {
    Contents contents = {.file = file};
    const Failure failure = read_contents(&contents);
    return !has_failed(&failure) && !contents.has_wrong_label &&
           contents.digest.count == expected.count && contents.digest.hash == expected.hash;
}

Failure check_replaceable(const char *path, bool *has_answers) {
    InputFile file;
    Contents contents = {.file = &file};
    const bool absent = !input_open(&file, path, ONLY_REGULAR, NULL) && file.error_number == ENOENT;
    Failure failure = absent ? (Failure){.path = path} : read_contents(&contents);
    input_close(&file);
    if (!has_failed(&failure) && contents.second.line > 0) {
        fault_at(&failure.fault, contents.second.line, contents.second.column,
                 "the line has several numbers");
    } else if (!has_failed(&failure) && contents.has_comment) {
        fault_at(&failure.fault, 0, 0, "the file has a comment");
    }
    if (failure.fault.status == TETRO_BAD_DATA) {
        fault_append(&failure.fault, "; only a file of answers, one a line, is replaced");
    }
    *has_answers = contents.digest.count > 0;
    return failure;
}

/* ---- Links ---- */

static bool is_link(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

static bool has_answer_file(const Entry *input, FileId name) {
    char path[PATH_CAPACITY];
    name_updated_file(input, path);
    return same_file(id_of_name(path), name);
}

/* The link's target may lie outside the directory that was named. So each directory above it is
 * tried as the one below which the words of a partner's path are changed. */
static bool is_answer_file_of(const char *input_path, FileId name) {
    const bool is_in_file = has_extension(input_path, ".in");
    const uint8_t kinds[] = {is_in_file ? SIBLINGS | PARTNERS : SIBLINGS,
                             is_in_file ? NO_PLACE : WORD_PARTNER,
                             is_in_file ? NO_PLACE : SUFFIX_PARTNER};
    for (const char *slash = input_path; slash; slash = strchr(slash + 1, '/')) {
        for (size_t i = 0; i < COUNT_OF(kinds) && kinds[i]; i++) {
            const Entry input = {input_path, .root_length = (uint32_t)(slash - input_path),
                                 .places = kinds[i]};
            if (has_answer_file(&input, name)) {
                return true;
            }
        }
    }
    return false;
}

Failure check_link(const char *input_path, const char *path) {
    Failure failure = {.path = path};
    if (!is_link(path)) {
        return failure;
    }
    char *const target = is_link(input_path) ? realpath(input_path, NULL) : NULL;
    if (!target || !is_answer_file_of(target, id_of_name(path))) {
        fault_at(&failure.fault, 0, 0,
                 "the file is a symbolic link that does not lead to the right answers; nothing is "
                 "written through it");
    }
    free(target);
    return failure;
}
