/* How `tetro bench` shows a run to people. `other` is the run to compare with, or null. */
#ifndef TOOL_BENCH_REPORT_H
#define TOOL_BENCH_REPORT_H

#include "tool/bench/figures.h"
#include "tool/io/output.h"

typedef enum { AS_PLAIN_TEXT, AS_MARKDOWN, AS_XML } Markup;

/* The headline, and then the rows that say most: in plain text or in Markdown. */
void print_bench_table(Output *output, Markup markup, const Figures *run, const Figures *other);

/* An SVG image. It is in chart.c. */
void print_bench_chart(Output *output, const Figures *run, const Figures *other);

/* ---- What the table and the chart share ---- */

typedef struct {
    char text[128];
} Words;

PRINTF_LIKE(1) Words words_of(const char *format, ...);

/* As in "text to answers", "500x500" and "3.54 GB/s". */
Words work_in_words(const Row *row);
Words grids_in_words(const Row *row);
Words median_in_words(const Row *row);

/* As in ", 2 CPUs"; nothing for a run that did not count them. */
Words cpus_in_words(const Figures *run);

/* Any text, so that it stays text in that markup and on a terminal. */
void print_as_text(Output *output, Markup markup, const char *text);

#endif
