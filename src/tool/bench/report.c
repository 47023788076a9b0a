/* Prints the report of `tetro bench`, in plain text or Markdown, with a column for each run. */
#include "tool/bench/report.h"

#include <inttypes.h>

typedef struct {
    Output *output;
    const Summary *summary;
    bool markdown;
    size_t widths[1 + MOST_RUNS]; /* of the columns, in plain text */
} Page;

/* Prints `before` as it is, and then a user's text. */
static void print_after(const Page *page, const char *before, const char *text) {
    output_text(page->output, before);
    print_as_text(page->output, page->markdown ? AS_MARKDOWN : AS_PLAIN_TEXT, text);
}

static void print_headline(const Page *page) {
    const Summary *const summary = page->summary;
    const Row *const row = summary->headline.rows[0];
    if (!row) {
        return;
    }
    output_printf(page->output, page->markdown ? "**%s**" : "%s", median_in_words(row).text);
    print_after(page, " on one thread with ", row->isa);
    output_text(page->output, summary->of_files ? ", solving your files" : ", solving large grids");
    print_after(page, " on ", summary->names[0].text);
    output_text(page->output, ".\n");
    if (summary->reading.rows[0]) {
        output_printf(page->output, "That is %.0f%% of the speed of only reading their text.\n",
                      100 * speed_ratio(row, summary->reading.rows[0]));
    }
    for (size_t run = 1; run < summary->run_count; run++) {
        const Row *const other = summary->headline.rows[run];
        if (other) {
            output_printf(page->output, "It is %s", ratio_in_words(row, other).text);
            print_after(page, is_within_noise(row, other) ? " of " : " than ",
                        summary->names[run].text);
            output_text(page->output, ".\n");
        }
    }
    output_text(page->output, "\n");
}

/* Line 0 has the headings, and each later line a topic. Column 0 has the topics' titles. */
static Words cell_text(const Summary *summary, size_t line, size_t column) {
    if (line == 0) {
        return column == 0 ? words_of("Work") : summary->names[column - 1];
    }
    const Topic *const topic = &summary->topics[line - 1];
    return column == 0 ? topic->title : result_in_words(summary, topic, column - 1);
}

static void print_line(const Page *page, size_t line) {
    const size_t last = page->summary->run_count;
    for (size_t column = 0; column <= last; column++) {
        const Words cell = cell_text(page->summary, line, column);
        print_after(page, page->markdown ? "| " : "", cell.text);
        if (page->markdown) {
            output_text(page->output, column < last ? " " : " |");
        } else if (column < last) {
            const size_t padding = page->widths[column] - text_width(cell.text) + 2;
            output_printf(page->output, "%*s", (int)padding, "");
        }
    }
    output_text(page->output, "\n");
}

/* The details follow the main topics after a blank line, which in Markdown starts a new table. */
static void print_topics(Page *page) {
    const Summary *const summary = page->summary;
    for (size_t line = 0; line <= summary->topic_count; line++) {
        for (size_t column = 0; column <= summary->run_count; column++) {
            const size_t width = text_width(cell_text(summary, line, column).text);
            page->widths[column] = MAX(page->widths[column], width);
        }
    }
    for (size_t i = 0; i < summary->topic_count; i++) {
        output_text(page->output, i > 0 && i == summary->main_count ? "\n" : "");
        if (i == 0 || (i == summary->main_count && page->markdown)) {
            print_line(page, 0);
            for (size_t column = 0; page->markdown && column <= summary->run_count; column++) {
                output_text(page->output, column < summary->run_count ? "| --- " : "| --- |\n");
            }
        }
        print_line(page, i + 1);
    }
    output_text(page->output, "\n");
}

static void print_machine(const Page *page, size_t index) {
    const BenchRun *const run = &page->summary->runs[index];
    output_text(page->output, page->markdown ? "- " : "");
    output_printf(page->output, page->summary->run_count > 1 ? "Run %zu" : "Machine", index + 1);
    print_after(page, run->label[0] ? ", " : "", run->label);
    print_after(page, ": ", machine_in_words(page->summary, index).text);
    if (run->path[0]) {
        output_printf(page->output, "; %" PRIu64 " file%s of %" PRIu64 " bytes", run->files,
                      plural(run->files), run->bytes);
        print_after(page, run->files > 1 ? " in all, starting with " : ", ", run->path);
    }
    output_text(page->output, "\n");
}

static void print_report(Output *output, const Summary *summary, bool markdown) {
    Page page = {output, summary, .markdown = markdown};
    print_headline(&page);
    print_topics(&page);
    for (size_t run = 0; run < summary->run_count; run++) {
        print_machine(&page, run);
    }
    output_printf(output, "\n%s%sFigures are medians, on one thread unless stated.\n%s\n",
                  summary->any_emulated ? EMULATION_NOTE "\n" : "",
                  summary->of_files ? "" : GRIDS_NOTE "\n" READING_NOTE "\n",
                  summary->run_count > 1 ? RATIOS_NOTE : SPREAD_NOTE);
    output_text(output, markdown ? "" : "--format jsonl has every row that was measured.\n");
}

void print_runs(Output *output, int32_t format, const BenchRun *runs, size_t count) {
    static Summary summary; /* too large for a small stack */
    summarise_runs(&summary, runs, count);
    switch (format) {
    case FORMAT_JSONL: print_saved_runs(output, runs, count); break;
    case FORMAT_SVG: print_chart(output, &summary); break;
    default: print_report(output, &summary, format == FORMAT_MARKDOWN); break;
    }
}
