/* One function for each command. Each returns the process's exit code. */
#ifndef TOOL_COMMANDS_COMMANDS_H
#define TOOL_COMMANDS_COMMANDS_H

#include "tool/cli/options.h"

int solve_command(const Options *options);
int show_command(const Options *options);
int verify_command(const Options *options);
int validate_command(const Options *options);
int check_command(const Options *options);
int gen_command(const Options *options);
int stress_command(const Options *options);
int package_command(const Options *options);
int bench_command(const Options *options);
int worker_command(const Options *options);

int help_command(const Options *options); /* for both --help and --version */

#endif
