/* `tetro check`: the checker, as testlib, Kattis and CMS each call it. The protocols differ in the
 * order of the arguments, and in how the verdict is reported. */
#include "tool/commands/commands.h"
#include "tool/io/input_file.h"

#include <errno.h>
#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { KATTIS_ACCEPTED = 42, KATTIS_WRONG = 43 }; /* exit codes */

typedef struct {
    const char *input;
    const char *answer;
    const char *output;
    const char *report; /* may be null */
    bool xml;
    bool hides_sums; /* the contestant may see what is printed */
    tetro_check_options rules;
    char feedback_path[PATH_CAPACITY];
} Arguments;

/* What to report: the library's verdict, or the reason that there is none. */
typedef struct {
    tetro_outcome outcome;
    Failure message; /* an accepted output has a message too */
} Ruling;

/* ---- Arguments ---- */

static bool read_tolerance(const char *text, double *tolerance) {
    char *end = NULL;
    *tolerance = strtod(text, &end);
    return end > text && !*end && *tolerance >= -DBL_MAX && *tolerance <= DBL_MAX;
}

/* These are the flags of Kattis's default validator. Any other is ignored, and so is
 * case_sensitive, because numbers have no case. */
static bool take_kattis_flags(char *const *words, size_t count, tetro_check_options *rules) {
    rules->absolute_tolerance = rules->relative_tolerance = -1;
    for (size_t i = 0; i < count; i++) {
        const bool both = strcmp(words[i], "float_tolerance") == 0;
        const bool absolute = both || strcmp(words[i], "float_absolute_tolerance") == 0;
        const bool relative = both || strcmp(words[i], "float_relative_tolerance") == 0;
        double tolerance = 0;
        if (strcmp(words[i], "space_change_sensitive") == 0) {
            rules->flags |= TETRO_CHECK_SPACES;
        } else if ((absolute || relative) &&
                   (++i == count || !read_tolerance(words[i], &tolerance))) {
            return false;
        }
        if (absolute) {
            rules->absolute_tolerance = tolerance;
        }
        if (relative) {
            rules->relative_tolerance = tolerance;
        }
    }
    if (rules->absolute_tolerance >= 0 || rules->relative_tolerance >= 0) {
        rules->flags |= TETRO_CHECK_FLOATS;
    }
    return true;
}

/* The words are INPUT OUTPUT ANSWER [REPORT [-appes]], and perhaps two options that are ignored. */
static bool take_testlib_arguments(char *const *words, size_t count, Arguments *arguments) {
    const char *kept[5] = {0};
    size_t kept_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (strcmp(words[i], "--testset") == 0 || strcmp(words[i], "--group") == 0) {
            if (++i == count) {
                return false;
            }
        } else if (kept_count == COUNT_OF(kept)) {
            return false;
        } else {
            kept[kept_count++] = words[i];
        }
    }
    arguments->output = kept[1];
    arguments->answer = kept[2];
    arguments->report = kept[3];
    arguments->xml = kept[4];
    return kept[2] && (!kept[4] || !strcmp(kept[4], "-appes") || !strcmp(kept[4], "-APPES"));
}

static bool take_arguments(const Options *options, Arguments *arguments) {
    char *const *const words = options->paths;
    if (options->path_count < 3) {
        return false;
    }
    *arguments = (Arguments){.input = words[0], .rules = TETRO_CHECK_OPTIONS_INIT};
    if (options->protocol == PROTOCOL_TESTLIB) {
        return take_testlib_arguments(words, options->path_count, arguments);
    }
    arguments->answer = words[1];
    if (options->protocol == PROTOCOL_CMS) {
        arguments->output = words[2];
        arguments->hides_sums = true;
        return true;
    }
    arguments->output = "-";
    arguments->report = arguments->feedback_path;
    arguments->rules.rules = TETRO_RULES_KATTIS;
    return words[2][0] != '\0' &&
           snprintf(arguments->feedback_path, PATH_CAPACITY, "%s/judgemessage.txt", words[2]) <
               PATH_CAPACITY &&
           take_kattis_flags(words + 3, options->path_count - 3, &arguments->rules);
}

/* Whether the report is one of the three files to read. CMS's report is standard output. */
static bool writes_what_it_reads(int32_t protocol, const Arguments *arguments) {
    if (!arguments->report && protocol != PROTOCOL_CMS) {
        return false;
    }
    const FileId written = id_of_output(arguments->report);
    return same_file(written, id_of_input(arguments->input)) ||
           same_file(written, id_of_input(arguments->answer)) ||
           same_file(written, id_of_input(arguments->output));
}

/* ---- Judging ---- */

static Ruling blame_jury(Failure failure) {
    return (Ruling){TETRO_JURY_FAULT, failure};
}

enum { INPUT, ANSWER, OUTPUT, FILE_COUNT };

/* A missing output is read as empty, so that the jury's files are still checked. */
static Ruling judge_files(tetro_solver *solver, InputFile files[FILE_COUNT],
                          const Arguments *arguments) {
    InputFile *const output = &files[OUTPUT];
    const bool missing = output->fd < 0 && access(output->path, F_OK) != 0 && errno == ENOENT;
    const size_t read_count = missing ? OUTPUT : FILE_COUNT;
    tetro_input inputs[FILE_COUNT] = {0};
    for (size_t i = 0; i < read_count; i++) {
        if (has_failed(&files[i].failure)) {
            return blame_jury(files[i].failure);
        }
        inputs[i] = input_stream(&files[i]);
    }
    const tetro_verdict *verdict = NULL;
    tetro_check(solver, &inputs[INPUT], &inputs[OUTPUT], &inputs[ANSWER], &arguments->rules,
                &verdict);
    for (size_t i = 0; i < read_count; i++) {
        if (has_failed(&files[i].failure)) {
            return blame_jury(files[i].failure);
        }
    }
    if (!verdict) {
        return blame_jury(failure_of_no_memory(NULL));
    }
    if (missing && verdict->outcome != TETRO_JURY_FAULT) {
        return (Ruling){TETRO_WRONG_FORMAT,
                        {.fault.message = "cannot open the output: there is no such file"}};
    }
    /* If a sum of the jury's is wrong, the detail would give the right one away. That is the only
     * fault in the answer file that has no line number. */
    tetro_verdict shown = *verdict;
    if (arguments->hides_sums && shown.culprit == TETRO_ROLE_ANSWER && shown.line == 0) {
        shown.detail = shown.message;
    }
    return (Ruling){(tetro_outcome)shown.outcome,
                    failure_from_verdict(&shown, files[INPUT].path, files[ANSWER].path)};
}

static Ruling judge(const Options *options, const Arguments *arguments) {
    tetro_solver *solver = NULL;
    if (tetro_solver_new(&options->solver, &solver) != TETRO_OK) {
        return blame_jury(failure_of_no_memory(NULL));
    }
    const char *const paths[FILE_COUNT] = {arguments->input, arguments->answer, arguments->output};
    InputFile files[FILE_COUNT];
    for (size_t i = 0; i < FILE_COUNT; i++) {
        if (input_open(&files[i], paths[i], ANY_FILE) && !files[i].regular) {
            say_if_terminal(files[i].fd);
        }
    }
    const Ruling ruling = judge_files(solver, files, arguments);
    for (size_t i = 0; i < FILE_COUNT; i++) {
        input_close(&files[i]);
    }
    tetro_solver_free(solver);
    return ruling;
}

/* ---- Reporting ---- */

/* The XML is all ASCII, so it is right in whichever encoding the judge assumes. */
static void write_xml(Output *output, tetro_outcome outcome, const char *message) {
    static const char *const outcomes[] = {"accepted", "wrong-answer", "presentation-error",
                                           "fail"};
    output_printf(output,
                  "<?xml version=\"1.0\" encoding=\"windows-1251\"?><result outcome = \"%s\">",
                  outcomes[outcome]);
    const uint8_t *const text = (const uint8_t *)message;
    for (size_t at = 0, size = strlen(message); at < size;) {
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
static void write_report(const char *path, bool xml, Ruling *ruling) {
    const Description message = describe_failure(&ruling->message);
    static Output output; /* too large for a small stack */
    output_open_in_place(&output, path);
    if (xml) {
        write_xml(&output, ruling->outcome, message.text);
    } else {
        output_printf(&output, "%s\n", message.text);
    }
    const Failure failure = output_finish(&output, true);
    if (has_failed(&failure)) {
        *ruling = blame_jury(failure);
    }
}

/* CMS shows standard error to the contestant, so it gets only the stock phrases. */
static int report_to_cms(bool accepted) {
    static Output output; /* too large for a small stack */
    output_open(&output, NULL);
    output_text(&output, accepted ? "1.0\n" : "0.0\n");
    say_plainly("translate:%s", accepted ? "success" : "wrong");
    return output_close(&output, true) == EXIT_OK ? 0 : TETRO_JURY_FAULT;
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
    if (writes_what_it_reads(options->protocol, &arguments)) {
        return usage_error(options, "the report would replace another of the files");
    }
    Ruling ruling = judge(options, &arguments);
    if (arguments.report) {
        write_report(arguments.report, arguments.xml, &ruling);
    }
    /* Every protocol takes a fault of the jury's in testlib's form. */
    if (options->protocol == PROTOCOL_TESTLIB || ruling.outcome == TETRO_JURY_FAULT) {
        static const char *const words[] = {"ok", "wrong answer", "wrong output format", "FAIL"};
        say_plainly("%s %s", words[ruling.outcome], describe_failure(&ruling.message).text);
        return (int)ruling.outcome; /* The outcomes are numbered as testlib's exit codes are. */
    }
    if (options->protocol == PROTOCOL_CMS) {
        return report_to_cms(ruling.outcome == TETRO_ACCEPTED);
    }
    return ruling.outcome == TETRO_ACCEPTED ? KATTIS_ACCEPTED : KATTIS_WRONG;
}
