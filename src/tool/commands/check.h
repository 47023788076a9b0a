/* What the worker shares with `tetro check`. */
#ifndef TOOL_COMMANDS_CHECK_H
#define TOOL_COMMANDS_CHECK_H

#include "tool/io/messages.h"

/* One line, safe for a terminal. The jury's fault is placed in the file of one of those names. */
Description describe_verdict(const tetro_verdict *verdict, const char *input, const char *answer);

#endif
