/* Draws the chart of `tetro bench`: a key to the runs, bars for each kind of work, and a plot of
 * speed against threads. It has its own background, so it can be read on light and dark pages. */
#include "tool/bench/report.h"

#include <errno.h>
#include <float.h>
#include <inttypes.h>

/* In pixels. A character is about CHARACTER_WIDTH wide in the usual sans-serif fonts. */
#define WIDTH 840
#define MARGIN 24
#define LINE_HEIGHT 18
#define GAP 10
#define CHARACTER_WIDTH 7
#define BARS_LEFT 290
#define BARS_WIDTH 340
#define BAR_HEIGHT 13
#define PLOT_LEFT 100
#define PLOT_WIDTH 680
#define PLOT_HEIGHT 220

/* These stay distinct with the common kinds of colour blindness. */
static const char *const colours[MOST_RUNS] = {"#0072b2", "#e69f00", "#009e73",
                                               "#cc79a7", "#56b4e9", "#3b3b3b"};

#define BOLD "font-weight=\"bold\""
#define FAINT "fill=\"#59636e\""
#define CENTRED "text-anchor=\"middle\" " FAINT
#define GRID_LINE "stroke=\"#e1e5ea\""

typedef struct {
    Output *output;
    const Summary *summary;
    int y; /* the baseline of the latest line of text; the chart is drawn from the top down */
} Chart;

static void draw_text(const Chart *chart, double x, double y, const char *style, const char *text) {
    output_printf(chart->output, "<text x=\"%.1f\" y=\"%.1f\" %s>", x, y, style);
    print_as_text(chart->output, AS_XML, text);
    output_text(chart->output, "</text>\n");
}

static bool continues_character(char byte) {
    return (byte & 0xC0) == 0x80;
}

/* Starts a new line. Text that would pass `right` loses characters from its middle, since runs with
 * the same CPU differ only in the ends of their names. */
static void draw_line(Chart *chart, int left, int right, const char *style, const char *text) {
    const size_t size = strlen(text);
    Words shown = words_of("%s", text);
    for (size_t cut = 1; text_width(shown.text) * CHARACTER_WIDTH > (size_t)(right - left); cut++) {
        size_t head = (size - cut) / 2;
        size_t tail = head + cut;
        while (head > 0 && continues_character(text[head])) {
            head--;
        }
        while (continues_character(text[tail])) {
            tail++;
        }
        shown = words_of("%.*s…%s", (int)head, text, text + tail);
    }
    chart->y += LINE_HEIGHT;
    draw_text(chart, left, chart->y, style, shown.text);
}

static void draw_note(Chart *chart, const char *text) {
    draw_line(chart, MARGIN, WIDTH, FAINT, text);
}

static void draw_heading(Chart *chart, const char *heading, const char *note) {
    chart->y += 2 * GAP;
    draw_line(chart, MARGIN, WIDTH, BOLD " font-size=\"15\"", heading);
    draw_note(chart, note);
}

/* A box in the run's colour, on the current line. */
static void draw_box(const Chart *chart, size_t run, int x, double width) {
    output_printf(chart->output,
                  "<rect x=\"%d\" y=\"%d\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>\n", x,
                  chart->y + 2 - BAR_HEIGHT, width, BAR_HEIGHT, colours[run]);
}

static void draw_key(Chart *chart) {
    const int left = MARGIN + 2 * GAP;
    for (size_t run = 0; run < chart->summary->run_count; run++) {
        chart->y += GAP / 2;
        draw_line(chart, left, WIDTH - MARGIN, BOLD, chart->summary->names[run].text);
        draw_box(chart, run, MARGIN, BAR_HEIGHT);
        draw_line(chart, left, WIDTH, FAINT, machine_in_words(chart->summary, run).text);
    }
    if (chart->summary->any_emulated) {
        chart->y += GAP;
        draw_line(chart, MARGIN, WIDTH, "fill=\"#b3261e\"", EMULATION_NOTE);
    }
}

/* ---- Bars ---- */

/* `longest` is the row whose bar fills the whole width. */
static void draw_bar(Chart *chart, const char *name, const Topic *topic, size_t run,
                     const Row *longest) {
    const Row *const row = topic->rows[run];
    const double width = row ? MAX(BARS_WIDTH * speed_ratio(row, longest), 1) : 0;
    draw_line(chart, MARGIN, BARS_LEFT - GAP, "", name);
    draw_box(chart, run, BARS_LEFT, width);
    draw_text(chart, BARS_LEFT + width + 6, chart->y, row ? "" : FAINT,
              result_in_words(chart->summary, topic, run).text);
}

/* Several runs are compared with each other, so each main topic has a scale of its own. */
static void draw_bars_by_run(Chart *chart) {
    const Summary *const summary = chart->summary;
    draw_heading(chart, "Speed, on one thread unless stated", "Longer is faster. " RATIOS_NOTE);
    for (const Topic *topic = summary->topics; topic < summary->topics + summary->main_count;
         topic++) {
        chart->y += GAP;
        draw_line(chart, MARGIN, WIDTH, BOLD, topic->title.text);
        for (size_t run = 0; run < summary->run_count; run++) {
            draw_bar(chart, summary->names[run].text, topic, run, topic->fastest);
        }
    }
}

/* One run's topics are compared with each other, so they share a scale. That is fair only to
 * those that read text on one thread: an array has half the bytes, and more threads read faster. */
static void draw_bars_by_topic(Chart *chart) {
    const Summary *const summary = chart->summary;
    const Topic *drawn[MOST_TOPICS];
    size_t count = 0;
    const Row *longest = NULL;
    for (size_t i = 0; i < summary->topic_count; i++) {
        const Row *const row = summary->topics[i].fastest;
        if (row->threads == 1 && strcmp(row->unit, BYTES_PER_SECOND) == 0) {
            drawn[count++] = &summary->topics[i];
            longest = longest && longest->median > row->median ? longest : row;
        }
    }
    draw_heading(chart, "Speed on one thread", "Longer is faster. " SPREAD_NOTE);
    for (size_t i = 0; i < count; i++) {
        chart->y += GAP / 2;
        draw_bar(chart, drawn[i]->title.text, drawn[i], 0, longest);
    }
}

/* ---- Speed against threads ---- */

/* The base-2 logarithm of a number that is at least 1. Computing it here avoids linking libm. */
static double logarithm(double value) {
    double result = 0;
    for (int place = 0; place <= 16; place++) { /* 16 binary places are well within a pixel */
        while (value >= 2) {
            value /= 2;
            result += 1.0 / (1 << place);
        }
        value *= value;
    }
    return result;
}

/* Both axes are logarithmic, so perfect scaling is a straight line, and a slow machine's curve
 * can still be read beside a fast one's. */
typedef struct {
    double lowest; /* `lowest` and `highest` are in bytes per second */
    double highest;
    uint32_t most_threads;
    int bottom;
} Plot;

static double plot_x(const Plot *plot, uint32_t threads) {
    return PLOT_LEFT + PLOT_WIDTH * logarithm(threads) / logarithm(plot->most_threads);
}

static double plot_y(const Plot *plot, double speed) {
    const double span = logarithm(plot->highest / plot->lowest);
    return plot->bottom - PLOT_HEIGHT * logarithm(speed / plot->lowest) / span;
}

/* The margin is large enough that at least two of the marks 1, 2, 5, 10... fall in the plot. */
static void widen_to_fit(Plot *plot, const Summary *summary, const Topic *topic) {
    const double margin = 1.6;
    for (size_t run = 0; run < summary->run_count; run++) {
        for (uint32_t threads = 1; threads <= MOST_THREADS; threads++) {
            const Row *const point = find_row(&summary->runs[run], topic->rows[run], threads);
            if (point) {
                plot->lowest = MIN(plot->lowest, point->median / margin);
                plot->highest = MAX(plot->highest, point->median * margin);
                plot->most_threads = MAX(plot->most_threads, threads);
            }
        }
    }
}

static void draw_axes(const Chart *chart, const Plot *plot) {
    static const double steps[] = {2, 2.5, 2}; /* from 1 to 2, 5 and 10 */
    double speed = 1;
    for (size_t i = 0; speed <= plot->highest; i++) {
        if (speed >= plot->lowest) {
            const double y = plot_y(plot, speed);
            output_printf(chart->output, "<path d=\"M%d %.1fh%d\" " GRID_LINE "/>\n", PLOT_LEFT, y,
                          PLOT_WIDTH);
            draw_text(chart, PLOT_LEFT - GAP, y + 4, "text-anchor=\"end\" " FAINT,
                      words_of("%g GB/s", speed * 1e-9).text);
        }
        speed *= steps[i % COUNT_OF(steps)];
    }
    for (uint32_t threads = 1; threads <= plot->most_threads; threads++) {
        const bool is_power_of_two = (threads & (threads - 1)) == 0;
        const double x = plot_x(plot, threads);
        /* The last label must not overlap this one, and "64 threads" is about that long. */
        const bool has_room = x < PLOT_LEFT + PLOT_WIDTH - 11 * CHARACTER_WIDTH;
        if (threads == plot->most_threads || (is_power_of_two && has_room)) {
            output_printf(chart->output, "<path d=\"M%.1f %dv-%d\" " GRID_LINE "/>\n", x,
                          plot->bottom, PLOT_HEIGHT);
            draw_text(chart, x, plot->bottom + LINE_HEIGHT, CENTRED,
                      words_of("%" PRIu32 " thread%s", threads, plural(threads)).text);
        }
    }
}

/* One curve for each run. Its markers put a dot on each point. */
static void draw_curves(const Chart *chart, const Plot *plot, const Topic *topic, bool dashed) {
    for (size_t run = 0; run < chart->summary->run_count; run++) {
        output_printf(chart->output,
                      "<marker id=\"dot%zu%d\" overflow=\"visible\"><circle r=\"1.6\" "
                      "fill=\"%s\"/></marker>\n<polyline fill=\"none\" stroke=\"%s\" %s "
                      "style=\"marker:url(#dot%zu%d)\" points=\"",
                      run, dashed, colours[run], colours[run],
                      dashed ? "stroke-dasharray=\"5 4\"" : "stroke-width=\"2.5\"", run, dashed);
        for (uint32_t threads = 1; threads <= plot->most_threads; threads++) {
            const Row *const row = find_row(&chart->summary->runs[run], topic->rows[run], threads);
            if (row) {
                output_printf(chart->output, "%s%.1f,%.1f", threads > 1 ? " " : "",
                              plot_x(plot, threads), plot_y(plot, row->median));
            }
        }
        output_text(chart->output, "\"/>\n");
    }
}

static void draw_plot(Chart *chart) {
    const Summary *const summary = chart->summary;
    /* With more runs, a second curve for each would hide the first. */
    const bool with_reading = summary->run_count <= 2 && summary->reading.row_count > 0;
    Plot plot = {.lowest = DBL_MAX};
    widen_to_fit(&plot, summary, &summary->headline);
    if (plot.most_threads < 2) {
        return;
    }
    if (with_reading) {
        widen_to_fit(&plot, summary, &summary->reading);
    }
    draw_heading(chart, summary->of_files ? "Your files, by threads" : "Large grids, by threads",
                 with_reading ? "Both axes are logarithmic. A dashed line is only reading the text."
                              : "Both axes are logarithmic.");
    plot.bottom = chart->y + GAP + PLOT_HEIGHT;
    draw_axes(chart, &plot);
    if (with_reading) {
        draw_curves(chart, &plot, &summary->reading, true);
    }
    draw_curves(chart, &plot, &summary->headline, false);
    if (summary->run_count == 1) { /* its bars do not give this figure */
        const Row *const last = find_row(summary->runs, summary->headline.fastest, ALL_THREADS);
        draw_text(chart, PLOT_LEFT + PLOT_WIDTH, plot_y(&plot, last->median) + LINE_HEIGHT + 4,
                  CENTRED, median_in_words(last).text);
    }
    chart->y = plot.bottom + LINE_HEIGHT;
}

/* ---- The whole image ---- */

/* Returns the height that it took. */
static int draw_all(Output *output, const Summary *summary) {
    Chart chart = {output, summary, MARGIN};
    draw_line(&chart, MARGIN, WIDTH, BOLD " font-size=\"20\"", "tetro bench");
    chart.y += GAP / 2;
    draw_key(&chart);
    if (summary->run_count > 1) {
        draw_bars_by_run(&chart);
    } else {
        draw_bars_by_topic(&chart);
    }
    draw_plot(&chart);
    if (!summary->of_files) {
        chart.y += GAP;
        draw_note(&chart, GRIDS_NOTE);
        draw_note(&chart, READING_NOTE);
    }
    return chart.y + MARGIN;
}

/* The opening tag needs the height, so the chart is first drawn into nothing to find that out. */
void print_chart(Output *output, const Summary *summary) {
    static Output nowhere;     /* too large for a small stack */
    nowhere.error = ECANCELED; /* An output that has failed drops what it is given. */
    const int height = draw_all(&nowhere, summary);
    output_printf(output,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
                  "viewBox=\"0 0 %d %d\" role=\"img\" font-family=\"sans-serif\" font-size=\"12\" "
                  "fill=\"#1f2328\">\n<title>tetro bench</title>\n"
                  "<rect width=\"100%%\" height=\"100%%\" rx=\"6\" fill=\"#ffffff\"/>\n",
                  WIDTH, height, WIDTH, height);
    draw_all(output, summary);
    output_text(output, "</svg>\n");
}
