/* Refuses a run whose report or new answers would replace a file that it needs. */
#include "tool/folders/inputs.h"

#include "tool/folders/answer_file.h"

#include <stdlib.h>

/* ---- The report ---- */

static bool is_answer_file(FileId report, const Entry *input, AnswerUse use) {
    char path[PATH_CAPACITY];
    if (use == WRITES_ANSWERS || needs_partner(input)) {
        name_updated_file(input, path);
        return same_file(report, id_of_output(path));
    }
    /* `solve a.in -o a.ans` is a fair way to make an answer file, but no command replaces a
     * partner. This opens nothing, since a FIFO would lose its writer. So it cannot tell whether a
     * NAME.out or NAME.sol is passed over, and protects the candidates after those too. */
    const Candidate first = use == READS_ANSWERS ? NAME_ANS : WORD_PARTNER;
    for (Candidate next = first; next <= input->candidates; next *= 2) {
        if (may_have_candidate(input, next, path)) {
            const FileId answers = id_of_input(path);
            if (same_file(report, answers) || (is_file(answers) && next == NAME_ANS)) {
                return same_file(report, answers);
            }
        }
    }
    return false;
}

static ExitCode refuse_report(const PathList *inputs, const char *path, AnswerUse use) {
    const FileId report = id_of_output(path);
    /* Standard output is worth the check only if the run needs the answers: whatever file it
     * leads to, the shell has already emptied. */
    const bool guards_answers = path || use != IGNORES_ANSWERS;
    for (size_t i = 0; is_file(report) && i < inputs->count; i++) {
        const Entry *const input = entry_at(inputs, i);
        if (same_file(report, id_of_input(input->path))) {
            say("%s: the output would replace an input", describe_path(input->path).text);
            return EXIT_USAGE;
        }
        if ((guards_answers || needs_partner(input)) && input->candidates &&
            is_answer_file(report, input, use)) {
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

/* An update reads each input, and may write its answer file. This is one such read or write. */
typedef struct {
    FileId file;
    FileId name; /* of a file that is written; all zero for one that is read */
    FileId input_file;
    const Entry *input;
} Access;

/* An answer file is renamed into place, which breaks hard links. So two writes conflict only if
 * they have the same name, not just the same inode. A name costs system calls to identify, so the
 * inode stands for it unless the file has several. */
static Access write_access(const Entry *input, FileId input_file) {
    char path[PATH_CAPACITY];
    name_updated_file(input, path);
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    const FileId name = exists && status.st_nlink == 1 ? id_of_status(&status) : id_of_name(path);
    return (Access){exists ? id_of_status(&status) : name, name, input_file, input};
}

/* Brings together the accesses to each file: its reads, and then its writes under each name. */
static int compare_accesses(const void *a, const void *b) {
    const Access *const first = a;
    const Access *const second = b;
    int order = compare_file_ids(first->file, second->file);
    if (order == 0) {
        order = compare_file_ids(first->name, second->name);
    }
    return order != 0 ? order : (first->input > second->input) - (first->input < second->input);
}

/* An input that is listed twice writes its answers twice, which harms nothing. */
static ExitCode refuse_pair(const Access *earlier, const Access *later) {
    if (!is_file(later->name) || !same_file(earlier->file, later->file) ||
        compare_file_ids(earlier->input_file, later->input_file) == 0) {
        return EXIT_OK;
    }
    if (!is_file(earlier->name)) {
        say("the answers of %s would replace the input %s", describe_path(later->input->path).text,
            describe_path(earlier->input->path).text);
        return EXIT_USAGE;
    }
    return same_file(earlier->name, later->name)
               ? refuse_sharing(earlier->input->path, later->input)
               : EXIT_OK;
}

static ExitCode refuse_updates(const PathList *inputs) {
    Access *const accesses = calloc(inputs->count, 2 * sizeof *accesses);
    if (!accesses) {
        return complain_of_status(TETRO_NO_MEMORY);
    }
    ExitCode exit_code = EXIT_OK;
    size_t count = 0;
    for (size_t i = 0; i < inputs->count && exit_code == EXIT_OK; i++) {
        const Entry *const input = entry_at(inputs, i);
        char in_file[PATH_CAPACITY];
        /* In a directory that NAME.in is an input too, so refuse_pair finds the clash. */
        if (input->named && find_other_in_file(input->path, in_file)) {
            exit_code = refuse_sharing(in_file, input);
        } else if (!input->error) {
            const FileId file = id_of_input(input->path);
            accesses[count++] = (Access){file, .input_file = file, .input = input};
            accesses[count++] = write_access(input, file);
        }
    }
    qsort(accesses, count, sizeof *accesses, compare_accesses);
    for (size_t i = 1; i < count && exit_code == EXIT_OK; i++) {
        exit_code = refuse_pair(&accesses[i - 1], &accesses[i]);
    }
    free(accesses);
    return exit_code;
}

ExitCode refuse_clashes(const PathList *inputs, const char *report, AnswerUse use) {
    const ExitCode exit_code = refuse_report(inputs, report, use);
    return exit_code == EXIT_OK && use == WRITES_ANSWERS ? refuse_updates(inputs) : exit_code;
}
