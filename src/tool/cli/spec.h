/* Describes every command and option, for the parser, --help and the shells' completions. */
#ifndef TOOL_CLI_SPEC_H
#define TOOL_CLI_SPEC_H

#include "tool/cli/options.h"

typedef struct {
    const char *name;
    const char *summary;
    const char *help; /* its usage, and then what it does */
    const char *exit_codes;
} Command;

extern const Command commands[COMMAND_COUNT];

/* What an option's value is. The comments give the type of its field in Options. */
typedef enum {
    VALUE_NONE,    /* bool */
    VALUE_IGNORED, /* no field */
    VALUE_PATH,    /* const char * */
    VALUE_PATHS,   /* RepeatedPath */
    VALUE_TEXT,    /* const char * */
    VALUE_CHOICE,  /* int32_t: `first_choice` plus the index among the words of `value` */
    VALUE_FAMILY,  /* int32_t */
    VALUE_ISA,     /* int32_t */
    VALUE_INTEGER, /* int64_t, from `least` to `greatest` */
    VALUE_BOUNDS,  /* Bounds, from `least` */
    VALUE_SECONDS, /* double, above 0 and at most `greatest` */
    VALUE_SEED     /* uint64_t */
} ValueKind;

typedef struct {
    const char *name;
    char letter;
    uint32_t commands; /* a bit for each command that takes it */
    const char *value; /* as the help shows it; choices have | between them */
    const char *help;  /* null hides the option from the help */
    ValueKind kind;
    int32_t first_choice; /* what the first word of `value` stands for */
    size_t field;         /* its offset in Options */
    int64_t least;
    int64_t greatest;
} Option;

/* The last entry has no name. Two entries may have the same name if no command takes both. */
extern const Option option_specs[];

extern const Options default_options;

ALWAYS_INLINE bool takes_option(CommandId command, const Option *option) {
    return option->commands >> command & 1;
}

#endif
