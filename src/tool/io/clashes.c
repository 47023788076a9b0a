#include "tool/io/clashes.h"

#include "tool/io/identity.h"

#include <stdio.h>
#include <stdlib.h>

static FileId id_of_sibling(const char *path, const char *extension,
                            FileId (*id_of)(const char *)) {
    char sibling[PATH_CAPACITY];
    return name_sibling(sibling, path, extension) ? id_of(sibling) : (FileId){0};
}

static ExitCode refuse_report(const PathList *inputs, FileId report, AnswerUse use) {
    for (size_t i = 0; is_file(report) && i < inputs->count; i++) {
        const char *const path = entry_at(inputs, i)->path;
        if (same_file(report, id_of_input(path))) {
            say("%s: the output would replace an input", describe_path(path).text);
            return EXIT_USAGE;
        }
        if (use == IGNORES_ANSWERS) {
            continue;
        }
        FileId answers =
            id_of_sibling(path, ".ans", use == WRITES_ANSWERS ? id_of_output : id_of_input);
        if (use == READS_ANSWERS && !is_file(answers)) {
            answers = id_of_sibling(path, ".out", id_of_input);
        }
        if (same_file(report, answers)) {
            say("%s: the report would replace an answer file", describe_path(path).text);
            return EXIT_USAGE;
        }
    }
    return EXIT_OK;
}

/* A file that an update would read or write, for the input at `index` in the list. */
typedef struct {
    FileId id;
    FileId input;
    size_t index;
    bool written;
} Use;

static int compare_uses(const void *a, const void *b) {
    const Use *const first = a;
    const Use *const second = b;
    const int order = compare_file_ids(first->id, second->id);
    if (order != 0 || first->written != second->written) {
        return order != 0 ? order : first->written - second->written;
    }
    return (first->index > second->index) - (first->index < second->index);
}

/* An input that is named twice writes its answers twice, which harms nothing. */
static ExitCode refuse_pair(const PathList *inputs, const Use *earlier, const Use *later) {
    if (!later->written || !same_file(earlier->id, later->id) ||
        compare_file_ids(earlier->input, later->input) == 0) {
        return EXIT_OK;
    }
    const char *const paths[] = {entry_at(inputs, earlier->index)->path,
                                 entry_at(inputs, later->index)->path};
    if (earlier->written && !same_file(id_of_sibling(paths[0], ".ans", id_of_name),
                                       id_of_sibling(paths[1], ".ans", id_of_name))) {
        return EXIT_OK; /* hard links, which part when they are replaced */
    }
    const Description first = describe_path(paths[0]);
    const Description second = describe_path(paths[1]);
    if (earlier->written) {
        say("%s and %s would share one .ans file", first.text, second.text);
    } else {
        say("the answers of %s would replace the input %s", second.text, first.text);
    }
    return EXIT_USAGE;
}

static ExitCode refuse_updates(const PathList *inputs) {
    const size_t count = 2 * inputs->count;
    Use *const uses = malloc(MAX(count, 1) * sizeof *uses);
    if (!uses) {
        return complain_of_status(TETRO_NO_MEMORY);
    }
    for (size_t i = 0; i < inputs->count; i++) {
        const char *const path = entry_at(inputs, i)->path;
        const FileId input = id_of_input(path);
        uses[2 * i] = (Use){input, input, i, false};
        uses[2 * i + 1] = (Use){id_of_sibling(path, ".ans", id_of_output), input, i, true};
    }
    qsort(uses, count, sizeof *uses, compare_uses);
    ExitCode exit_code = EXIT_OK;
    for (size_t i = 1; i < count && exit_code == EXIT_OK; i++) {
        exit_code = refuse_pair(inputs, &uses[i - 1], &uses[i]);
    }
    free(uses);
    return exit_code;
}

ExitCode refuse_clashes(const PathList *inputs, const char *report, AnswerUse use) {
    const ExitCode exit_code = refuse_report(inputs, id_of_output(report), use);
    return exit_code == EXIT_OK && use == WRITES_ANSWERS ? refuse_updates(inputs) : exit_code;
}
