/* The parser of the command line. It knows options only through their entries in spec.c. */
#include "tool/cli/options.h"

#include "lib/core/text.h"
#include "tool/cli/spec.h"
#include "tool/io/messages.h"
#include "tool/io/words.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* ---- Values ---- */

/* The text given for an option. If it is invalid, the functions below set `fault` and return a
 * harmless value, so the caller need only check once. */
typedef struct {
    const char *option;
    const char *text;
    Fault *fault;
} Value;

static void refuse_value(Value value, const char *what_it_takes) {
    fault_at(value.fault, 0, 0, "%s cannot be %s; it takes %s", value.option,
             quote(value.text, strlen(value.text)).text, what_it_takes);
}

/* Returns the index of the value in `words`, a list such as "plain|jsonl|csv". */
static int32_t choice(Value value, const char *words) {
    Words choices = {""};
    for (int32_t index = 0; *words; index++) {
        const size_t length = strcspn(words, "|");
        const Words word = words_of("%.*s", (int)length, words);
        if (strcmp(word.text, value.text) == 0) {
            return index;
        }
        add_to_list(&choices, words[length] ? ", " : " or ", word.text);
        words += length + (words[length] != '\0');
    }
    refuse_value(value, choices.text);
    return 0;
}

static int32_t family(Value value) {
    Words names = {""};
    for (size_t index = 0; index < FAMILY_COUNT; index++) {
        add_to_list(&names, "|", family_names[index]);
    }
    return choice(value, names.text);
}

/* Returns the text after the number, or null if there is none within the bounds. */
static const char *read_integer(const char *text, int64_t least, int64_t greatest,
                                int64_t *number) {
    char *end = NULL;
    errno = 0;
    *number = strtoll(text, &end, 10);
    const bool valid = is_digit((uint8_t)text[text[0] == '-']) && errno == 0;
    return valid && *number >= least && *number <= greatest ? end : NULL;
}

static int64_t integer(Value value, int64_t least, int64_t greatest) {
    int64_t number = 0;
    const char *const end = read_integer(value.text, least, greatest, &number);
    if (!end || *end) {
        refuse_value(value,
                     words_of("a whole number from %" PRId64 " to %" PRId64, least, greatest).text);
        return least;
    }
    return number;
}

static uint64_t seed(Value value) {
    char *end = NULL;
    errno = 0;
    const uint64_t number = strtoull(value.text, &end, 10);
    if (!is_digit((uint8_t)value.text[0]) || errno != 0 || *end) {
        refuse_value(value, words_of("a whole number from 0 to %" PRIu64, UINT64_MAX).text);
    }
    return number;
}

static double seconds(Value value, int64_t greatest) {
    char *end = NULL;
    const double number = strtod(value.text, &end);
    if (value.text[strspn(value.text, "0123456789.")] || *end || number <= 0 ||
        number > (double)greatest) {
        refuse_value(value,
                     words_of("a number of seconds, above 0 and up to %" PRId64, greatest).text);
    }
    return number;
}

static Bounds bounds(Value value, int32_t least) {
    int64_t low = 0;
    int64_t high = 0;
    const char *end = read_integer(value.text, least, INT32_MAX, &low);
    end = end && strncmp(end, "..", 2) == 0 ? read_integer(end + 2, low, INT32_MAX, &high) : NULL;
    if (!end || *end) {
        refuse_value(value, words_of("a range A..B, with %" PRId32 " <= A <= B <= %" PRId32, least,
                                     INT32_MAX)
                                .text);
    }
    return (Bounds){(int32_t)low, (int32_t)high};
}

static const char *path(Value value) {
    if (!value.text[0]) {
        refuse_value(value, "a path");
    }
    return value.text;
}

static void add_path(Value value, RepeatedPath *list) {
    if (list->count == COUNT_OF(list->paths)) {
        fault_at(value.fault, 0, 0, "%s can be given at most %zu times", value.option, list->count);
    } else {
        list->paths[list->count++] = path(value);
    }
}

static int32_t instruction_set(Value value) {
    Words names = {""};
    for (tetro_isa isa = TETRO_ISA_AUTO; tetro_isa_name(isa); isa++) {
        add_to_list(&names, "|", tetro_isa_name(isa));
    }
    const int32_t isa = choice(value, names.text);
    if (!tetro_isa_available((tetro_isa)isa)) {
        fault_at(value.fault, 0, 0, "%s is %s, which this CPU lacks", value.option, value.text);
    }
    return isa;
}

static void store(const Option *option, Value value, void *field) {
    switch (option->kind) {
    case VALUE_NONE: *(bool *)field = true; break;
    case VALUE_IGNORED: break;
    case VALUE_PATH: *(const char **)field = path(value); break;
    case VALUE_PATHS: add_path(value, field); break;
    case VALUE_TEXT: *(const char **)field = value.text; break;
    case VALUE_CHOICE:
        *(int32_t *)field = option->first_choice + choice(value, option->value);
        break;
    case VALUE_FAMILY: *(int32_t *)field = family(value); break;
    case VALUE_ISA: *(int32_t *)field = instruction_set(value); break;
    case VALUE_INTEGER: *(int64_t *)field = integer(value, option->least, option->greatest); break;
    case VALUE_BOUNDS: *(Bounds *)field = bounds(value, (int32_t)option->least); break;
    case VALUE_SECONDS: *(double *)field = seconds(value, option->greatest); break;
    case VALUE_SEED: *(uint64_t *)field = seed(value); break;
    }
}

/* ---- Arguments ---- */

typedef struct {
    Options *options;
    char **next;
    Fault *fault;
    const char *unknown; /* the first option that the command does not have */
} Parser;

/* Finds an option by its long name, or by its letter if `name` is null. Returns null if the command
 * has no such option. */
static const Option *find_option(CommandId command, const char *name, char letter) {
    for (const Option *option = option_specs; option->name; option++) {
        const bool named = name ? strcmp(option->name, name) == 0 : option->letter == letter;
        if (named && takes_option(command, option)) {
            return option;
        }
    }
    return NULL;
}

bool was_given(const Options *options, const char *name) {
    const Option *const option = find_option(options->command, name, 0);
    return option && options->given >> (option - option_specs) & 1;
}

/* `text` is a value that was attached to the option, as in --rows=4 or -j2, or null. */
static void take_option(Parser *parser, const Option *option, const char *text) {
    const Words name = words_of("--%s", option->name);
    if (!text && option->value && *parser->next) {
        text = *parser->next++;
    }
    if (!option->value != !text) {
        fault_at(parser->fault, 0, 0, "%s %s value", name.text, text ? "takes no" : "needs a");
        return;
    }
    parser->options->given |= UINT64_C(1) << (option - option_specs);
    store(option, (Value){name.text, text ? text : "", parser->fault},
          (char *)parser->options + option->field);
}

/* These two return false if the command has no such option. */
static bool take_long_option(Parser *parser, const char *text) {
    const size_t length = strcspn(text, "=");
    const Words name = words_of("%.*s", (int)length, text);
    const Option *const option = find_option(parser->options->command, name.text, 0);
    if (option) {
        take_option(parser, option, text[length] ? text + length + 1 : NULL);
    }
    return option;
}

static bool take_letters(Parser *parser, const char *letters) {
    for (const char *letter = letters; *letter; letter++) {
        const Option *const option = find_option(parser->options->command, NULL, *letter);
        if (!option) {
            return false;
        }
        take_option(parser, option, option->value && letter[1] ? letter + 1 : NULL);
        if (option->value) {
            break;
        }
    }
    return true;
}

/* A judge may pass its own flags to a validator. They must be ignored, and above all must not be
 * mistaken for our one-letter options. */
static bool is_judges_validator(const Options *options) {
    return options->command == VALIDATE && options->protocol != PROTOCOL_PLAIN;
}

static void note_unknown(Parser *parser, const char *argument) {
    if (!parser->unknown) {
        parser->unknown = argument;
    }
    /* testlib passes this option to every validator, so it is not worth a warning. */
    if (!parser->options->ignored && argument[1] == '-' &&
        strcmp(argument, "--testOverviewLogFileName") != 0) {
        parser->options->ignored = argument;
    }
}

static void take_arguments(Parser *parser) {
    Options *const options = parser->options;
    bool only_paths = false;
    while (*parser->next && parser->fault->status == TETRO_OK) {
        char *const argument = *parser->next++;
        if (only_paths || argument[0] != '-' || !argument[1]) {
            options->paths[options->path_count++] = argument;
            /* After a checker's first path, arguments such as -appes belong to the judge. */
            only_paths |= options->command == CHECK;
        } else if (strcmp(argument, "--") == 0) {
            only_paths = true;
        } else if (argument[1] == '-') {
            if (!take_long_option(parser, argument + 2)) {
                note_unknown(parser, argument);
            }
        } else if (is_judges_validator(options) || !take_letters(parser, argument + 1)) {
            note_unknown(parser, argument);
        }
    }
    options->paths[options->path_count] = NULL;
}

/* Returns COMMAND_COUNT if no command has this name. */
static CommandId find_command(const char *name) {
    CommandId id = 0;
    while (id < COMMAND_COUNT && strcmp(commands[id].name, name) != 0) {
        id++;
    }
    return id;
}

static bool take_command(Parser *parser) {
    const char *word = *parser->next;
    if (!word || word[0] == '-' || strpbrk(word, "/.")) {
        return true;
    }
    if (strcmp(word, "help") == 0) {
        parser->options->help = true;
        word = *++parser->next;
        if (!word) {
            return true;
        }
    }
    const CommandId command = find_command(word);
    if (command == COMMAND_COUNT) {
        return fault_at(parser->fault, 0, 0,
                        "%s is not a command; if it is a file, put \"solve\" before it",
                        quote(word, strlen(word)).text);
    }
    parser->options->command = command;
    parser->options->command_named = true;
    parser->next++;
    return true;
}

static bool complete_solver_options(Options *options, Fault *fault) {
    tetro_options *const solver = &options->solver;
    const char *const isa = getenv("TETRO_ISA");
    if (!was_given(options, "isa") && isa && isa[0] && !options->help) {
        solver->isa = instruction_set((Value){"TETRO_ISA", isa, fault});
    }
    solver->threads = options->threads > 0 ? (uint32_t)options->threads : TETRO_ALL_CPUS;
    solver->skip_lines = (uint32_t)options->skip_lines;
    solver->skip_cols = (uint32_t)options->skip_cols;
    solver->flags = (was_given(options, "skip-lines") ? TETRO_SKIP_LINES : 0) |
                    (was_given(options, "skip-cols") ? TETRO_SKIP_COLS : 0) |
                    (options->all_cells ? TETRO_ALL_CELLS : 0);
    if (solver->flags && solver->layout != TETRO_LAYOUT_BARE) {
        fault_at(fault, 0, 0, "--skip-lines, --skip-cols and --all-cells need --layout bare");
    }
    return fault->status == TETRO_OK;
}

bool parse_options(int argc, char **argv, Options *options, Fault *fault) {
    *options = default_options;
    options->paths = argv;
    fault->status = TETRO_OK;
    Parser parser = {.options = options, .next = argv + (argc > 0), .fault = fault};
    if (!take_command(&parser)) {
        return false;
    }
    take_arguments(&parser);
    if (parser.unknown && !is_judges_validator(options)) {
        return fault_at(fault, 0, 0, "%s has no option %s", commands[options->command].name,
                        quote(parser.unknown, strlen(parser.unknown)).text);
    }
    const char *const first = options->path_count > 0 ? options->paths[0] : "";
    if (!options->command_named && find_command(first) < COMMAND_COUNT &&
        access(first, F_OK) != 0) {
        return fault_at(fault, 0, 0, "the command %s must come before the options", first);
    }
    if (options->output && strcmp(options->output, "-") == 0) {
        options->output = NULL;
    }
    return fault->status == TETRO_OK && complete_solver_options(options, fault);
}

tetro_limits validator_limits(const Options *options) {
    const Limits limits = options->limits;
    return (tetro_limits){sizeof(tetro_limits), options->crlf ? TETRO_LIMITS_CRLF : 0,
                          limits.sides.least,   limits.sides.greatest,
                          limits.cells.least,   limits.cells.greatest};
}

/* A judge reads the message and exit code of `check`, and must see a usage error as the jury's. */
int usage_error(const Options *options, const char *cause) {
    const bool checking = options->command == CHECK;
    const char *const command = options->command_named ? commands[options->command].name : "";
    say_plainly("%s %s\nTry 'tetro %s%s--help'.", checking ? "FAIL" : "tetro:", cause, command,
                command[0] ? " " : "");
    return checking ? TETRO_JURY_FAULT : EXIT_USAGE;
}
