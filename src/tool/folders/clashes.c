#include "tool/folders/clashes.h"

#include "tool/folders/answer_file.h"

#include <stdlib.h>

/* `identify` is id_of_output or id_of_name. */
static FileId id_of_updated_file(const Entry *input, FileId (*identify)(const char *path)) {
    char path[PATH_CAPACITY];
    name_updated_file(input, path);
    return path[0] ? identify(path) : (FileId){0};
}

/* ---- The report ---- */

static bool is_answer_file(FileId report, const Entry *input, AnswerUse use) {
    /* A partner is what makes its file an input, so every command depends on it. */
    if (use == WRITES_ANSWERS || needs_partner(input)) {
        return same_file(report, id_of_updated_file(input, id_of_output));
    }
    /* This opens nothing, since a FIFO would lose its writer. So it cannot tell whether a NAME.out
     * or NAME.sol is passed over, and protects the file after that too. */
    for (Place place = NAME_ANS; use == READS_ANSWERS && place <= input->places; place *= 2) {
        char path[PATH_CAPACITY];
        if (name_answer_file(input, place, path) &&
            (!input->listing || listing_find(input->listing, path))) {
            const FileId answers = id_of_input(path);
            if (same_file(report, answers) || (is_file(answers) && place == NAME_ANS)) {
                return same_file(report, answers);
            }
        }
    }
    return false;
}

static ExitCode refuse_report(const PathList *inputs, FileId report, AnswerUse use) {
    for (size_t i = 0; is_file(report) && i < inputs->count; i++) {
        const Entry *const input = entry_at(inputs, i);
        if (same_file(report, id_of_input(input->path))) {
            say("%s: the output would replace an input", describe_path(input->path).text);
            return EXIT_USAGE;
        }
        if (input->places && is_answer_file(report, input, use)) {
            say("%s: the report would replace an answer file", describe_path(input->path).text);
            return EXIT_USAGE;
        }
    }
    return EXIT_OK;
}

/* ---- Updates ---- */

static ExitCode refuse_sharing(const char *other_path, const Entry *input) {
    char path[PATH_CAPACITY];
    name_updated_file(input, path);
    say("%s and %s would share one %s file", describe_path(other_path).text,
        describe_path(input->path).text, has_extension(path, ".ans") ? ".ans" : "answer");
    return EXIT_USAGE;
}

/* The answer file of a.txt is also that of an a.in beside it, even if that was not named. In a
 * directory every *.in is an input, so there refuse_pair finds this. */
static ExitCode refuse_answers_of_in_file(const Entry *input, FileId input_file) {
    char in_file[PATH_CAPACITY];
    const bool shares = input->named && !has_extension(input->path, ".in") &&
                        find_in_file(NULL, input->path, in_file) && is_file(id_of_input(in_file)) &&
                        !same_file(input_file, id_of_input(in_file));
    return shares ? refuse_sharing(in_file, input) : EXIT_OK;
}

/* A file that an update would read or write, for the sake of one input. */
typedef struct {
    FileId file;
    FileId name; /* of a file that several inputs would write; otherwise all zero */
    FileId input_file;
    const Entry *input;
    bool written;
} Access;

/* Brings together the accesses to each file: its reads, and then its writes under each name. */
static int compare_accesses(const void *a, const void *b) {
    const Access *const first = a;
    const Access *const second = b;
    int order = compare_file_ids(first->file, second->file);
    if (order == 0) {
        order = first->written - second->written;
    }
    if (order == 0) {
        order = compare_file_ids(first->name, second->name);
    }
    return order != 0 ? order : (first->input > second->input) - (first->input < second->input);
}

/* An answer file is renamed into place, which breaks hard links. So two writes conflict only if
 * they have the same name, not just the same inode. Names cost system calls, so they are looked up
 * only for inodes that are shared. Returns whether any was. */
static bool name_shared_files(Access *accesses, size_t count) {
    bool named = false;
    for (size_t i = 0; i < count; i++) {
        Access *const access = &accesses[i];
        if (access->written && ((i > 0 && same_file(access->file, access[-1].file)) ||
                                (i + 1 < count && same_file(access->file, access[1].file)))) {
            access->name = id_of_updated_file(access->input, id_of_name);
            named = true;
        }
    }
    return named;
}

/* An input that is listed twice writes its answers twice, which harms nothing. */
static ExitCode refuse_pair(const Access *earlier, const Access *later) {
    if (!later->written || !same_file(earlier->file, later->file) ||
        compare_file_ids(earlier->input_file, later->input_file) == 0 ||
        (earlier->written && !same_file(earlier->name, later->name))) {
        return EXIT_OK;
    }
    if (earlier->written) {
        return refuse_sharing(earlier->input->path, later->input);
    }
    say("the answers of %s would replace the input %s", describe_path(later->input->path).text,
        describe_path(earlier->input->path).text);
    return EXIT_USAGE;
}

static ExitCode refuse_updates(const PathList *inputs) {
    Access *const accesses = calloc(MAX(inputs->count, 1), 2 * sizeof *accesses);
    if (!accesses) {
        return complain_of_status(TETRO_NO_MEMORY);
    }
    ExitCode exit_code = EXIT_OK;
    size_t count = 0;
    for (size_t i = 0; i < inputs->count && exit_code == EXIT_OK; i++) {
        const Entry *const input = entry_at(inputs, i);
        if (!input->error) {
            const FileId read = id_of_input(input->path);
            const FileId written = id_of_updated_file(input, id_of_output);
            exit_code = refuse_answers_of_in_file(input, read);
            accesses[count++] = (Access){read, .input_file = read, .input = input};
            accesses[count++] = (Access){written, .input_file = read, input, .written = true};
        }
    }
    qsort(accesses, count, sizeof *accesses, compare_accesses);
    if (name_shared_files(accesses, count)) {
        qsort(accesses, count, sizeof *accesses, compare_accesses);
    }
    for (size_t i = 1; i < count && exit_code == EXIT_OK; i++) {
        exit_code = refuse_pair(&accesses[i - 1], &accesses[i]);
    }
    free(accesses);
    return exit_code;
}

ExitCode refuse_clashes(const PathList *inputs, const char *report, AnswerUse use) {
    const ExitCode exit_code = refuse_report(inputs, id_of_output(report), use);
    return exit_code == EXIT_OK && use == WRITES_ANSWERS ? refuse_updates(inputs) : exit_code;
}
