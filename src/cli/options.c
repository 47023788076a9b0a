#include "cli/options.h"

#include "core/text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *const command_names[COMMAND_COUNT + 1] = {"solve", "show", "verify", "validate",
                                                      "check", "gen",  "bench"};

// clang-format off
typedef enum {
    OPTION_HELP, OPTION_VERSION, OPTION_FORMAT, OPTION_OUTPUT, OPTION_THREADS, OPTION_ISA,
    OPTION_ENGINE, OPTION_LAYOUT, OPTION_KEEP_GOING, OPTION_STATS, OPTION_QUIET, OPTION_ALL,
    OPTION_UPDATE, OPTION_PROTOCOL, OPTION_SIDES, OPTION_CELLS, OPTION_CRLF, OPTION_TESTSET,
    OPTION_GROUP, OPTION_SKIP_LINES, OPTION_SKIP_COLS, OPTION_SEED, OPTION_SUITE,
    /* What describes one recipe, and so does not go with --suite. */
    OPTION_ROWS, OPTION_COLS, OPTION_GRID_COUNT, OPTION_MIN, OPTION_MAX, OPTION_FAMILY, OPTION_NPY,
    OPTION_COUNT
} OptionId;
// clang-format on

typedef struct {
    const char *name;
    char letter;
    bool has_value;
    uint32_t commands;
} Option;

#define ON(command) (1U << (command))
#define SOLVERS (ON(SOLVE) | ON(SHOW) | ON(VERIFY))
#define READERS (SOLVERS | ON(VALIDATE))

static const Option table[OPTION_COUNT] = {
    [OPTION_HELP] = {"help", 'h', false, ~0U},
    [OPTION_VERSION] = {"version", 'V', false, ~0U},
    [OPTION_FORMAT] = {"format", 0, true, (READERS & ~ON(SHOW)) | ON(BENCH)},
    [OPTION_OUTPUT] = {"output", 'o', true, READERS | ON(GEN) | ON(BENCH)},
    [OPTION_THREADS] = {"threads", 'j', true, ~0U},
    [OPTION_ISA] = {"isa", 0, true, ~0U},
    [OPTION_ENGINE] = {"engine", 0, true, SOLVERS | ON(CHECK)},
    [OPTION_LAYOUT] = {"layout", 0, true, SOLVERS | ON(CHECK)},
    [OPTION_SKIP_LINES] = {"skip-lines", 0, true, SOLVERS | ON(CHECK)},
    [OPTION_SKIP_COLS] = {"skip-cols", 0, true, SOLVERS | ON(CHECK)},
    [OPTION_KEEP_GOING] = {"keep-going", 'k', false, READERS},
    [OPTION_STATS] = {"stats", 0, false, READERS},
    [OPTION_QUIET] = {"quiet", 'q', false, ~0U},
    [OPTION_ALL] = {"all", 0, false, ON(SHOW)},
    [OPTION_UPDATE] = {"update", 0, false, ON(VERIFY)},
    [OPTION_PROTOCOL] = {"protocol", 0, true, ON(VALIDATE) | ON(CHECK)},
    [OPTION_SIDES] = {"sides", 0, true, ON(VALIDATE)},
    [OPTION_CELLS] = {"cells", 0, true, ON(VALIDATE)},
    [OPTION_CRLF] = {"crlf", 0, false, ON(VALIDATE)},
    [OPTION_TESTSET] = {"testset", 0, true, ON(VALIDATE) | ON(CHECK)},
    [OPTION_GROUP] = {"group", 0, true, ON(VALIDATE) | ON(CHECK)},
    [OPTION_SEED] = {"seed", 0, true, ON(GEN)},
    [OPTION_SUITE] = {"suite", 0, true, ON(GEN)},
    [OPTION_ROWS] = {"rows", 0, true, ON(GEN)},
    [OPTION_COLS] = {"cols", 0, true, ON(GEN)},
    [OPTION_GRID_COUNT] = {"count", 0, true, ON(GEN)},
    [OPTION_MIN] = {"min", 0, true, ON(GEN)},
    [OPTION_MAX] = {"max", 0, true, ON(GEN)},
    [OPTION_FAMILY] = {"family", 0, true, ON(GEN)},
    [OPTION_NPY] = {"npy", 0, false, ON(GEN)},
};

/* ---- Values ---- */

/* An option's value, being read. A wrong one leaves a fault, and reads as something valid. */
typedef struct {
    const char *option;
    const char *text;
    Fault *fault;
} Value;

static void refuse_value(Value value) {
    fault_at(value.fault, 0, 0, "%s cannot be %s; it takes ", value.option,
             quote(value.text, strlen(value.text)).text);
}

static int32_t index_of(const char *word, const char *const *names) {
    for (int32_t i = 0; names[i]; i++) {
        if (strcmp(word, names[i]) == 0) {
            return i;
        }
    }
    return -1;
}

static int32_t choice(Value value, const char *const *names) {
    const int32_t index = index_of(value.text, names);
    if (index < 0) {
        refuse_value(value);
        for (size_t i = 0; names[i]; i++) {
            fault_append(value.fault, "%s%s", i == 0 ? "" : names[i + 1] ? ", " : " or ", names[i]);
        }
    }
    return MAX(index, 0);
}

#define CHOICE(value, ...) choice(value, (const char *const[]){__VA_ARGS__, NULL})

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
        refuse_value(value);
        fault_append(value.fault, "a whole number from %" PRId64 " to %" PRId64, least, greatest);
        return least;
    }
    return number;
}

static uint64_t seed(Value value) {
    char *end = NULL;
    errno = 0;
    const uint64_t number = strtoull(value.text, &end, 10);
    if (!is_digit((uint8_t)value.text[0]) || errno != 0 || *end) {
        refuse_value(value);
        fault_append(value.fault, "a whole number from 0 to %" PRIu64, UINT64_MAX);
    }
    return number;
}

static void range(Value value, int32_t least, int32_t *first, int32_t *last) {
    int64_t low = 0;
    int64_t high = 0;
    const char *end = read_integer(value.text, least, INT32_MAX, &low);
    end = end && strncmp(end, "..", 2) == 0 ? read_integer(end + 2, low, INT32_MAX, &high) : NULL;
    if (!end || *end) {
        refuse_value(value);
        fault_append(value.fault, "a range A..B, with %" PRId32 " <= A <= B <= %" PRId32, least,
                     INT32_MAX);
    }
    *first = (int32_t)low;
    *last = (int32_t)high;
}

static const char *path(Value value) {
    if (!value.text[0]) {
        refuse_value(value);
        fault_append(value.fault, "a path");
    }
    return value.text;
}

static int32_t instruction_set(Value value) {
    const char *names[8] = {0};
    for (int32_t isa = 0; tetro_isa_name((tetro_isa)isa); isa++) {
        names[isa] = tetro_isa_name((tetro_isa)isa);
    }
    const int32_t isa = choice(value, names);
    if (!tetro_isa_available((tetro_isa)isa)) {
        fault_at(value.fault, 0, 0, "%s is %s, which this CPU lacks", value.option, names[isa]);
    }
    return isa;
}

static void apply(Options *options, OptionId id, Value value) {
    tetro_options *const solver = &options->solver;
    Recipe *const recipe = &options->recipe;
    switch (id) {
    case OPTION_HELP: options->help = true; break;
    case OPTION_VERSION: options->version = true; break;
    case OPTION_FORMAT: options->jsonl = CHOICE(value, "plain", "jsonl") == 1; break;
    case OPTION_OUTPUT: options->output = strcmp(value.text, "-") == 0 ? NULL : path(value); break;
    case OPTION_THREADS: solver->threads = (uint32_t)integer(value, 0, INT32_MAX); break;
    case OPTION_ISA: solver->isa = instruction_set(value); break;
    case OPTION_ENGINE: solver->engine = CHOICE(value, "simd", "transform", "dfs"); break;
    case OPTION_LAYOUT: solver->layout = CHOICE(value, "rows", "tokens", "bare"); break;
    case OPTION_SKIP_LINES:
        solver->flags |= TETRO_SKIP_LINES;
        solver->skip_lines = (uint32_t)integer(value, 0, UINT32_MAX);
        break;
    case OPTION_SKIP_COLS:
        solver->flags |= TETRO_SKIP_COLS;
        solver->skip_cols = (uint32_t)integer(value, 0, UINT32_MAX);
        break;
    case OPTION_KEEP_GOING: solver->flags |= TETRO_KEEP_GOING; break;
    case OPTION_STATS: options->stats = true; break;
    case OPTION_QUIET: options->quiet = true; break;
    case OPTION_ALL: options->all = true; break;
    case OPTION_UPDATE: options->update = true; break;
    case OPTION_PROTOCOL:
        options->protocol =
            (Protocol)(options->command == CHECK
                           ? PROTOCOL_TESTLIB + CHOICE(value, "testlib", "kattis", "cms")
                           : CHOICE(value, "plain", "testlib", "kattis"));
        break;
    case OPTION_SIDES: range(value, 1, &options->limits.min_side, &options->limits.max_side); break;
    case OPTION_CELLS:
        range(value, INT32_MIN, &options->limits.min_cell, &options->limits.max_cell);
        break;
    case OPTION_CRLF: options->limits.flags |= TETRO_LIMITS_CRLF; break;
    case OPTION_SEED: options->seed = seed(value); break;
    case OPTION_SUITE: options->suite = path(value); break;
    case OPTION_ROWS: recipe->rows = (uint32_t)integer(value, 1, TETRO_MAX_ROWS); break;
    case OPTION_COLS: recipe->cols = (uint32_t)integer(value, 1, TETRO_MAX_COLS); break;
    case OPTION_GRID_COUNT: options->count = (uint64_t)integer(value, 1, INT64_MAX); break;
    case OPTION_MIN: recipe->cells.least = (int32_t)integer(value, INT32_MIN, INT32_MAX); break;
    case OPTION_MAX: recipe->cells.greatest = (int32_t)integer(value, INT32_MIN, INT32_MAX); break;
    case OPTION_FAMILY: recipe->family = (Family)choice(value, family_names); break;
    case OPTION_NPY: options->npy = true; break;
    default: break; /* testlib's --testset and --group: every test has the same rules */
    }
    options->recipe_given |= id >= OPTION_ROWS;
}

/* ---- Arguments ---- */

typedef struct {
    Options *options;
    char **next;
    Fault *fault;
    const char *unknown; /* the first such argument */
    const char *unknown_long;
    bool isa_given;
} Parser;

/* By its long name, or if `length` is 0 by its letter. Null if this command has none such. */
static const Option *find_option(const Parser *parser, const char *name, size_t length) {
    for (const Option *option = table; option < table + OPTION_COUNT; option++) {
        const bool named = length == 0
                               ? option->letter && option->letter == name[0]
                               : strncmp(option->name, name, length) == 0 && !option->name[length];
        if (named && option->commands & ON(parser->options->command)) {
            return option;
        }
    }
    return NULL;
}

/* `attached` is the value that came in the same argument, if any did. */
static void take_option(Parser *parser, const Option *option, const char *attached) {
    char name[16] = "--";
    strncat(name, option->name, sizeof name - 3);
    const char *const text =
        attached || !option->has_value || !*parser->next ? attached : *parser->next++;
    if (option->has_value != (text != NULL)) {
        fault_at(parser->fault, 0, 0, "%s %s value", name, text ? "takes no" : "needs a");
        return;
    }
    parser->isa_given |= option == &table[OPTION_ISA];
    apply(parser->options, (OptionId)(option - table),
          (Value){name, text ? text : "", parser->fault});
}

static bool take_long_option(Parser *parser, const char *name) {
    const size_t length = strcspn(name, "=");
    const Option *const option = length > 0 ? find_option(parser, name, length) : NULL;
    if (option) {
        take_option(parser, option, name[length] ? name + length + 1 : NULL);
    }
    return option;
}

static bool take_letters(Parser *parser, const char *letters) {
    for (const char *letter = letters; *letter; letter++) {
        const Option *const option = find_option(parser, letter, 0);
        if (!option) {
            return false;
        }
        take_option(parser, option, option->has_value && letter[1] ? letter + 1 : NULL);
        if (option->has_value) {
            break;
        }
    }
    return true;
}

/* A judge may pass a validator anything, and a letter of its own must not switch on one of ours. */
static bool is_judges_validator(const Options *options) {
    return options->command == VALIDATE && options->protocol != PROTOCOL_PLAIN;
}

static void take_arguments(Parser *parser) {
    Options *const options = parser->options;
    bool only_paths = false;
    while (*parser->next && parser->fault->status == TETRO_OK) {
        char *const argument = *parser->next++;
        if (only_paths || argument[0] != '-' || !argument[1]) {
            options->paths[options->path_count++] = argument;
            /* What follows a checker's first path is the judge's, such as -appes. */
            only_paths |= options->command == CHECK;
        } else if (strcmp(argument, "--") == 0) {
            only_paths = true;
        } else if (argument[1] == '-'
                       ? !take_long_option(parser, argument + 2)
                       : is_judges_validator(options) || !take_letters(parser, argument + 1)) {
            parser->unknown = parser->unknown ? parser->unknown : argument;
            if (argument[1] == '-' && !parser->unknown_long &&
                strcmp(argument, "--testOverviewLogFileName") != 0) {
                parser->unknown_long = argument;
            }
        }
    }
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
    const int32_t command = index_of(word, command_names);
    if (command < 0) {
        return fault_at(parser->fault, 0, 0,
                        "%s is not a command; if it is a file, put \"solve\" before it",
                        quote(word, strlen(word)).text);
    }
    parser->options->command = (Command)command;
    parser->options->command_named = true;
    parser->next++;
    return true;
}

bool parse_options(int argc, char **argv, Options *options, Fault *fault) {
    *options = (Options){.paths = argv,
                         .solver = TETRO_OPTIONS_INIT,
                         .limits = TETRO_LIMITS_INIT,
                         .recipe = {.cells = JUDGE_CELLS},
                         .count = 1,
                         .seed = 1};
    fault->status = TETRO_OK;
    Parser parser = {.options = options, .next = argv + (argc > 0), .fault = fault};
    if (!take_command(&parser)) {
        return false;
    }
    take_arguments(&parser);
    options->ignored = parser.unknown_long;
    if (parser.unknown && !is_judges_validator(options)) {
        return fault_at(fault, 0, 0, "%s has no option %s", command_names[options->command],
                        quote(parser.unknown, strlen(parser.unknown)).text);
    }
    const char *const first = options->path_count > 0 ? options->paths[0] : "";
    if (!options->command_named && index_of(first, command_names) >= 0 &&
        access(first, F_OK) != 0) {
        return fault_at(fault, 0, 0, "the command %s must come before the options", first);
    }
    if (fault->status == TETRO_OK && options->solver.layout != TETRO_LAYOUT_BARE &&
        options->solver.flags & (TETRO_SKIP_LINES | TETRO_SKIP_COLS)) {
        return fault_at(fault, 0, 0, "--skip-lines and --skip-cols need --layout bare");
    }
    const char *const isa = getenv("TETRO_ISA");
    if (fault->status == TETRO_OK && !parser.isa_given && isa && isa[0] && !options->help) {
        options->solver.isa = instruction_set((Value){"TETRO_ISA", isa, fault});
    }
    if (options->solver.threads == 0) {
        options->solver.threads = TETRO_ALL_CPUS;
    }
    return fault->status == TETRO_OK;
}
