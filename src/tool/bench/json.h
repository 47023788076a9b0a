/* Reads one line of JSON, a value at a time. Each call skips blanks first, and returns false if
 * what comes next is not what it takes. */
#ifndef TOOL_BENCH_JSON_H
#define TOOL_BENCH_JSON_H

#include "lib/core/text.h"

bool json_is_used_up(Span *line);

/* Punctuation, or a word such as true. */
bool json_take(Span *line, const char *token);

bool json_take_number(Span *line, double *number);

/* What does not fit is dropped. NUL, and half of a surrogate pair, become U+FFFD. */
bool json_take_string(Span *line, char *text, size_t capacity);

bool json_skip_value(Span *line);

#endif
