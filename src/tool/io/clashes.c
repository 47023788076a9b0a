#include "tool/io/clashes.h"

#include "tool/io/identity.h"

#include <stdlib.h>

typedef FileId Identify(const char *path);

static FileId id_of_sibling(const Entry *input, const char *extension, Identify *identify) {
    char sibling[PATH_CAPACITY];
    return name_sibling(sibling, input->path, extension) ? identify(sibling) : (FileId){0};
}

static FileId id_of_written_answers(const Entry *input, Identify *identify) {
    return input->has_partner ? identify(partner_of(input))
                              : id_of_sibling(input, ".ans", identify);
}

/* A partner is what makes its file an input, so every command depends on it. */
static FileId id_of_answers(const Entry *input, AnswerUse use) {
    if (input->has_partner || use == WRITES_ANSWERS) {
        return id_of_written_answers(input, id_of_output);
    }
    if (use == IGNORES_ANSWERS) {
        return (FileId){0};
    }
    const FileId preferred = id_of_sibling(input, ".ans", id_of_input);
    return is_file(preferred) ? preferred : id_of_sibling(input, ".out", id_of_input);
}

static ExitCode refuse_report(const PathList *inputs, FileId report, AnswerUse use) {
    for (size_t i = 0; is_file(report) && i < inputs->count; i++) {
        const Entry *const input = entry_at(inputs, i);
        if (same_file(report, id_of_input(input->path))) {
            say("%s: the output would replace an input", describe_path(input->path).text);
            return EXIT_USAGE;
        }
        if (same_file(report, id_of_answers(input, use))) {
            say("%s: the report would replace an answer file", describe_path(input->path).text);
            return EXIT_USAGE;
        }
    }
    return EXIT_OK;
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

/* Hard links to one file part when they are replaced, so two writes clash only if they have one
 * name too. Names cost system calls, and are looked up only here. Returns whether any was. */
static bool name_shared_files(Access *accesses, size_t count) {
    bool named = false;
    for (size_t i = 0; i < count; i++) {
        Access *const access = &accesses[i];
        if (access->written && ((i > 0 && same_file(access->file, access[-1].file)) ||
                                (i + 1 < count && same_file(access->file, access[1].file)))) {
            access->name = id_of_written_answers(access->input, id_of_name);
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
    const Description first = describe_path(earlier->input->path);
    const Description second = describe_path(later->input->path);
    if (earlier->written) {
        const bool has_partner = earlier->input->has_partner || later->input->has_partner;
        say("%s and %s would share one %s file", first.text, second.text,
            has_partner ? "answer" : ".ans");
    } else {
        say("the answers of %s would replace the input %s", second.text, first.text);
    }
    return EXIT_USAGE;
}

static ExitCode refuse_updates(const PathList *inputs) {
    Access *const accesses = calloc(MAX(inputs->count, 1), 2 * sizeof *accesses);
    if (!accesses) {
        return complain_of_status(TETRO_NO_MEMORY);
    }
    size_t count = 0;
    for (size_t i = 0; i < inputs->count; i++) {
        const Entry *const input = entry_at(inputs, i);
        if (!input->error) {
            const FileId read = id_of_input(input->path);
            const FileId written = id_of_written_answers(input, id_of_output);
            accesses[count++] = (Access){read, .input_file = read, .input = input};
            accesses[count++] = (Access){written, .input_file = read, input, .written = true};
        }
    }
    qsort(accesses, count, sizeof *accesses, compare_accesses);
    if (name_shared_files(accesses, count)) {
        qsort(accesses, count, sizeof *accesses, compare_accesses);
    }
    ExitCode exit_code = EXIT_OK;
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
