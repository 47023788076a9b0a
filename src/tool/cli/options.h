/* What the user asked for on the command line. parse.c fills it in, and the commands read it. */
#ifndef TOOL_CLI_OPTIONS_H
#define TOOL_CLI_OPTIONS_H

#include "tool/gen/board.h"

typedef enum {
    SOLVE,
    SHOW,
    VERIFY,
    VALIDATE,
    CHECK,
    GEN,
    STRESS,
    PACKAGE,
    BENCH,
    WORKER,
    COMMAND_COUNT
} CommandId;

/* These are in the same order as the choices of --format, --protocol and --judge in spec.c. */
enum { FORMAT_PLAIN, FORMAT_JSONL, FORMAT_CSV };
enum { FORMAT_MARKDOWN = FORMAT_JSONL + 1, FORMAT_SVG }; /* bench has these in place of CSV */
enum { PROTOCOL_PLAIN, PROTOCOL_TESTLIB, PROTOCOL_KATTIS, PROTOCOL_CMS };
enum { JUDGE_KATTIS, JUDGE_DMOJ };

enum { MOST_COMPARED = 5 };

/* The values of an option that may be given several times. */
typedef struct {
    const char *paths[MOST_COMPARED];
    size_t count;
} RepeatedPath;

/* The type of each option's field must match its ValueKind in spec.h. */
typedef struct {
    CommandId command;
    bool command_named;
    char **paths; /* the arguments that are not options, and then null */
    size_t path_count;
    const char *ignored; /* the first unknown --option given to a judge's validator */
    uint64_t given;      /* a bit for each entry of option_specs that was used */
    tetro_options solver;

    bool help;
    bool version;
    bool quiet;
    bool stats;
    int32_t format;
    const char *output; /* null for standard output */
    int64_t skip_lines;
    int64_t skip_cols;
    bool all_cells;
    int64_t threads;

    double seconds;
    RepeatedPath compare;
    const char *label;
    const char *from;

    int64_t grid; /* the one grid to show, counting from 1; 0 shows them all */
    bool all;
    bool keep_going;
    bool update;
    bool crlf;
    int32_t protocol;
    Limits limits;
    int32_t judge;

    int64_t rows;
    int64_t cols;
    int64_t count;
    int64_t min;
    int64_t max;
    int32_t family;
    bool npy;
    uint64_t seed;
    const char *suite;

    int64_t rounds;
    double time_limit;
    const char *save;
} Options;

/* Returns false, with the cause in `fault`, on a usage error. It reorders `argv`. */
bool parse_options(int argc, char **argv, Options *options, Fault *fault);

/* Whether the option with this long name was on the command line. */
bool was_given(const Options *options, const char *name);

/* --sides, --cells and --crlf, as tetro_validate takes them. */
tetro_limits validator_limits(const Options *options);

/* Says what is wrong with the command line, and returns the exit code for that. */
int usage_error(const Options *options, const char *cause);

#endif
