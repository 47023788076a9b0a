/* Parses the command line into Options, and reports usage errors. */
#ifndef TOOL_CLI_PARSE_H
#define TOOL_CLI_PARSE_H

#include "tool/cli/options.h"

/* Returns false, with the cause in `fault`, on a usage error. It reorders `argv`. */
bool parse_options(int argc, char **argv, Options *options, Fault *fault);

/* Whether the option with this long name was on the command line. */
bool was_given(const Options *options, const char *name);

/* Says what is wrong with the command line, and returns the exit code for that. */
int usage_error(const Options *options, const char *cause);

#endif
