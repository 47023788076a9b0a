/* Prints runs of `tetro bench` in any of its formats. */
#ifndef TOOL_BENCH_REPORT_H
#define TOOL_BENCH_REPORT_H

#include "tool/bench/summary.h"

/* `format` is a FORMAT_ constant. The first run is compared with the others, if there are any. */
void print_runs(Output *output, int32_t format, const BenchRun *runs, size_t count);

/* The part of that which draws one SVG image. */
void print_chart(Output *output, const Summary *summary);

typedef enum { AS_PLAIN_TEXT, AS_MARKDOWN, AS_XML } Markup;

/* Escapes a user's text, so that it stays text. In Markdown it must not start a line, where "#" or
 * "1." would mean something. */
void print_as_text(Output *output, Markup markup, const char *text);

/* How many columns of a terminal the text takes, once it is escaped. */
size_t text_width(const char *text);

#endif
