/* The command line. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "judge/generator.h"

typedef enum { SOLVE, SHOW, VERIFY, VALIDATE, CHECK, GEN, BENCH, COMMAND_COUNT } Command;

typedef enum { PROTOCOL_PLAIN, PROTOCOL_TESTLIB, PROTOCOL_KATTIS, PROTOCOL_CMS } Protocol;

typedef struct {
    Command command;
    bool command_named;
    char **paths; /* the arguments that are not options */
    size_t path_count;
    bool help;
    bool version;

    tetro_options solver;
    bool jsonl;
    const char *output; /* null for standard output */
    bool stats;
    bool quiet;

    bool all;
    bool update;
    Protocol protocol;
    tetro_limits limits;
    const char *ignored; /* the first unknown --option given to a judge's validator */

    Recipe recipe;
    uint64_t count;
    uint64_t seed;
    bool npy;
    const char *suite;
    bool recipe_given;
} Options;

/* Returns false, with the cause in `fault`, on a usage error. It reorders `argv`. */
bool parse_options(int argc, char **argv, Options *options, Fault *fault);

extern const char *const command_names[COMMAND_COUNT + 1];

#endif
