/* The checker's three protocols: which argument is which, and how a verdict is told. */
#include "cli/commands.h"
#include "cli/input_file.h"
#include "cli/paths.h"
#include "judge/answers.h"
#include "judge/checker.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *input;
    const char *answer;
    const char *output;
    const char *report; /* testlib's file, or Kattis's directory */
    bool xml;
} Arguments;

static bool take_arguments(const Options *options, Arguments *arguments) {
    char *const *const paths = options->paths;
    const size_t count = options->path_count;
    if (count < 3) {
        return false;
    }
    switch (options->protocol) {
    case PROTOCOL_KATTIS:
        *arguments = (Arguments){paths[0], paths[1], "-", .report = paths[2]};
        return paths[2][0] != '\0';
    case PROTOCOL_CMS:
        *arguments = (Arguments){paths[0], paths[1], .output = paths[2]};
        return count == 3;
    default:
        *arguments =
            (Arguments){paths[0], paths[2], paths[1], count > 3 ? paths[3] : NULL, count > 4};
        return count < 5 ||
               (count == 5 && (!strcmp(paths[4], "-appes") || !strcmp(paths[4], "-APPES")));
    }
}

/* ---- Judging ---- */

typedef struct {
    Buffer results;
    size_t count;
} Solution;

static int keep_result(void *context, const tetro_event *event) {
    Solution *const solution = context;
    if (event->kind != TETRO_EVENT_RESULT) {
        return 0;
    }
    if (!buffer_reserve(&solution->results, (solution->count + 1) * sizeof(tetro_result))) {
        return 1;
    }
    ((tetro_result *)solution->results.data)[solution->count++] = event->result;
    return 0;
}

static Failure solve_input(const Options *options, const char *path, Solution *solution) {
    tetro_options solver_options = options->solver;
    solver_options.flags |= TETRO_FIND_PLACE;
    tetro_solver *solver = NULL;
    InputFile file;
    Failure failure = {.fault = {.status = TETRO_CANCELLED}};
    if (!input_open(&file, path, NULL)) {
        failure = file.failure;
    } else if (tetro_solver_new(&solver_options, &solver) == TETRO_OK) {
        failure = input_solve(&file, solver, keep_result, solution);
    }
    if (failure.fault.status == TETRO_CANCELLED) {
        fault_of(&failure.fault, TETRO_NO_MEMORY);
    }
    tetro_solver_free(solver);
    input_close(&file);
    return failure;
}

/* With `discreet`, the message holds no answer. */
static void compare_jury(Answers *answers, const Solution *solution, bool discreet, Fault *fault) {
    const tetro_result *const results = solution->results.data;
    size_t index = 0;
    for (int64_t answer = 0; answers_next(answers, &answer); index++) {
        if (index < solution->count && answer != results[index].sum) {
            fault_at(fault, 0, 0, "the jury's answer for grid %zu is wrong", index + 1);
            if (!discreet) {
                fault_append(fault, ": it is %" PRId64 ", not %" PRId64, results[index].sum,
                             answer);
            }
            return;
        }
    }
    *fault = answers->fault;
    if (fault->status == TETRO_OK && index != solution->count) {
        fault_at(fault, 0, 0, "the jury has %zu answer%s for %zu grid%s", index, plural(index),
                 solution->count, plural(solution->count));
    }
}

static Failure check_jury(const Options *options, const char *path, const Solution *solution) {
    Failure failure = {.path = path};
    InputFile file;
    if (input_open(&file, path, NULL)) {
        Answers answers;
        answers_start(&answers, (Source){.read = input_read, .context = &file});
        compare_jury(&answers, solution, options->protocol == PROTOCOL_CMS, &failure.fault);
        answers_free(&answers);
    }
    input_close(&file);
    return file.failure.fault.status != TETRO_OK ? file.failure : failure;
}

static Verdict check_contestant(Protocol protocol, const char *path, const Solution *solution) {
    FILE *const output = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (!output) {
        return verdict_of(errno == ENOENT ? WRONG_FORMAT : JURY_FAULT, "cannot open the output: %s",
                          strerror(errno));
    }
    const Verdict verdict =
        judge_output(output, protocol == PROTOCOL_KATTIS ? COMPARE_WORDS : COMPARE_NUMBERS,
                     solution->results.data, solution->count);
    fclose(output);
    return verdict;
}

static Verdict blame_jury(const Failure *failure) {
    return verdict_of(JURY_FAULT, "%s", describe_failure(failure).text);
}

static Verdict judge(const Options *options, const Arguments *arguments) {
    Solution solution = {0};
    Failure failure = solve_input(options, arguments->input, &solution);
    if (failure.fault.status == TETRO_OK) {
        failure = check_jury(options, arguments->answer, &solution);
    }
    const Verdict verdict = failure.fault.status == TETRO_OK
                                ? check_contestant(options->protocol, arguments->output, &solution)
                                : blame_jury(&failure);
    buffer_free(&solution.results);
    return verdict;
}

/* ---- Telling ---- */

static const char *const outcome_words[] = {"ok", "wrong answer", "wrong output format", "FAIL"};

/* All ASCII, so it is right in whichever encoding the judge assumes. */
static void write_xml(Output *output, const Verdict *verdict) {
    static const char *const outcomes[] = {"accepted", "wrong-answer", "presentation-error",
                                           "fail"};
    output_printf(output,
                  "<?xml version=\"1.0\" encoding=\"windows-1251\"?><result outcome = \"%s\">",
                  outcomes[verdict->outcome]);
    const uint8_t *const text = (const uint8_t *)verdict->message;
    for (size_t at = 0, size = strlen(verdict->message); at < size;) {
        uint32_t code_point = 0;
        const size_t length = utf8_decode(text + at, size - at, &code_point);
        if (length == 1 && !strchr("<>&\"'", text[at])) {
            output_bytes(output, text + at, 1);
        } else {
            output_printf(output, "&#%u;", length == 0 ? 0xFFFD : code_point);
        }
        at += MAX(length, 1);
    }
    output_text(output, "</result>\n");
}

/* The judge may hold the report open, or allow only that one file, so it is written in place.
 * Failing to write it is the jury's fault. */
static void write_report(const char *path, bool xml, Verdict *verdict) {
    Output output;
    output_open_in_place(&output, path);
    if (xml) {
        write_xml(&output, verdict);
    } else {
        output_printf(&output, "%s\n", verdict->message);
    }
    const Failure failure = output_finish(&output, true);
    if (failure.fault.status != TETRO_OK) {
        *verdict = blame_jury(&failure);
    }
}

static int tell_testlib(const Arguments *arguments, Verdict verdict) {
    if (arguments->report) {
        write_report(arguments->report, arguments->xml, &verdict);
    }
    fprintf(stderr, "%s %s\n", outcome_words[verdict.outcome], verdict.message);
    return (int)verdict.outcome;
}

static int tell_kattis(const Arguments *arguments, Verdict verdict) {
    enum { KATTIS_ACCEPTED = 42, KATTIS_WRONG = 43 };
    char *const path =
        join_text(arguments->report, strlen(arguments->report), "/", "judgemessage.txt");
    if (path) {
        write_report(path, false, &verdict);
    } else {
        verdict = verdict_of(JURY_FAULT, "%s", tetro_status_text(TETRO_NO_MEMORY));
    }
    free(path);
    if (verdict.outcome == JURY_FAULT) {
        fprintf(stderr, "FAIL %s\n", verdict.message);
        return JURY_FAULT;
    }
    return verdict.outcome == ACCEPTED ? KATTIS_ACCEPTED : KATTIS_WRONG;
}

/* CMS shows standard error to the contestant, so it gets only the stock phrases. */
static int tell_cms(Verdict verdict) {
    if (verdict.outcome == JURY_FAULT) {
        fprintf(stderr, "FAIL %s\n", verdict.message);
        return JURY_FAULT;
    }
    Output output;
    output_open(&output, NULL);
    output_text(&output, verdict.outcome == ACCEPTED ? "1.0\n" : "0.0\n");
    fputs(verdict.outcome == ACCEPTED ? "translate:success\n" : "translate:wrong\n", stderr);
    return output_close(&output, true) == EXIT_OK ? 0 : JURY_FAULT;
}

int check_command(const Options *options) {
    Arguments arguments;
    if (options->protocol == PROTOCOL_PLAIN) {
        return usage_error(options,
                           "check needs --protocol testlib, kattis or cms, before the paths");
    }
    if (!take_arguments(options, &arguments)) {
        return usage_error(options, "the arguments do not fit the protocol");
    }
    for (size_t i = 0; arguments.report && i < 3; i++) {
        if (is_same_file(arguments.report, options->paths[i])) {
            return usage_error(options, "the report would replace another of the files");
        }
    }
    const Verdict verdict = judge(options, &arguments);
    switch (options->protocol) {
    case PROTOCOL_KATTIS: return tell_kattis(&arguments, verdict);
    case PROTOCOL_CMS: return tell_cms(verdict);
    default: return tell_testlib(&arguments, verdict);
    }
}
