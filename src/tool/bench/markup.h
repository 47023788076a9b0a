/* Prints a user's text so that it stays text: on a terminal, in Markdown and in XML. */
#ifndef TOOL_BENCH_MARKUP_H
#define TOOL_BENCH_MARKUP_H

#include "tool/io/output.h"

typedef enum { AS_PLAIN_TEXT, AS_MARKDOWN, AS_XML } Markup;

/* In Markdown, the text must not start a line, where "#" or "1." would mean something. */
void print_as_text(Output *output, Markup markup, const char *text);

/* How many columns of a terminal the text takes, once it is escaped. */
size_t text_width(const char *text);

#endif
