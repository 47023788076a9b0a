/* One SVG image of one run or two: a bar for each work, and below them speed against threads.
 * It has its own background, so that it reads on light and dark pages. */
#include "tool/bench/cpu_name.h"
#include "tool/bench/report.h"

#include <inttypes.h>
#include <string.h>

/* In pixels. */
#define WIDTH 820
#define MARGIN 20
#define LINE_HEIGHT 20
#define HEADING_HEIGHT 44
#define AXIS_HEIGHT 30
#define BARS_LEFT 250
#define BARS_RIGHT 610
#define BAR_HEIGHT 14
#define BAR_GAP 9
#define PLOT_LEFT 60
#define PLOT_RIGHT 780
#define PLOT_INSET 30
#define PLOT_HEIGHT 220
#define LABEL_WIDTH 30

enum { MOST_RUNS = 2, MOST_WORKS = 64, MOST_POINTS = 64 };

/* Blue and orange, which the colour-blind can tell apart too. */
static const char *colour_of(size_t run) {
    return run == 0 ? "#0b62d6" : "#c75c00";
}

#define FAINT "fill=\"#59636e\""
#define CENTRED "text-anchor=\"middle\""
#define RIGHT_ALIGNED "text-anchor=\"end\""
#define OUTLINED "stroke=\"#ffffff\" stroke-width=\"4\" paint-order=\"stroke\""
#define GRID_LINE "stroke=\"#e1e5ea\""
#define DASHED "stroke-dasharray=\"5 4\" stroke-width=\"1.5\""

/* One work's row in each run, which is null where a run lacks it. */
typedef struct {
    const Row *first; /* of those that are not null */
    const Row *rows[MOST_RUNS];
} BarGroup;

typedef struct {
    Output *output;
    const Figures *runs[MOST_RUNS];
    size_t run_count;
    BarGroup groups[MOST_WORKS];
    size_t group_count;
} Chart;

static void draw_text(const Chart *chart, double x, double y, const char *style, const char *text) {
    output_printf(chart->output, "<text x=\"%.1f\" y=\"%.1f\" %s>", x, y, style);
    print_as_text(chart->output, AS_XML, text);
    output_text(chart->output, "</text>\n");
}

static void draw_box(const Chart *chart, size_t run, double x, double y, double width) {
    output_printf(chart->output,
                  "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>\n", x, y,
                  width, BAR_HEIGHT - 1, colour_of(run));
}

static void draw_upright(const Chart *chart, double x, int top, int bottom, const char *style) {
    output_printf(chart->output, "<path d=\"M%.1f %dV%d\" %s/>\n", x, top, bottom, style);
}

static void draw_heading(const Chart *chart, int top, const char *heading, const char *remark) {
    draw_text(chart, MARGIN, top + 14, "font-weight=\"bold\" font-size=\"14\"", heading);
    draw_text(chart, MARGIN, top + 32, FAINT, remark);
}

/* All work is drawn as bytes of input a second, so that it can stand beside reading. The arrays
 * hold int16 cells. Returns 0 for no row, or for a unit that only a later release knows. */
static double gigabytes_a_second(const Row *row) {
    const double cell_gigabytes = 2e-9;
    if (!row) {
        return 0;
    }
    if (strcmp(row->unit, CELLS_A_SECOND) == 0) {
        return row->median * cell_gigabytes;
    }
    if (strcmp(row->unit, SECONDS_A_GRID) == 0) {
        return cell_gigabytes * row->rows * row->cols / row->median;
    }
    return strcmp(row->unit, BYTES_A_SECOND) == 0 ? row->median * 1e-9 : 0;
}

/* ---- The runs' names ---- */

/* Leading directories go until the path fits beside the machine's name. */
static const char *shortened(const char *path) {
    enum { ROOM = 36 };
    while (strlen(path) > ROOM && strchr(path, '/')) {
        path = strchr(path, '/') + 1;
    }
    return path;
}

static void draw_legend(const Chart *chart, size_t index, int top) {
    const Figures *const run = chart->runs[index];
    draw_box(chart, index, MARGIN, top, BAR_HEIGHT - 1);
    output_printf(chart->output, "<text x=\"%d\" y=\"%d\">", MARGIN + 20, top + 11);
    print_as_text(chart->output, AS_XML, readable_cpu_name(run->cpu).text);
    const Words rest =
        words_of("%s, %s, tetro %s", cpus_in_words(run).text, leading_isa(run), run->version);
    print_as_text(chart->output, AS_XML, rest.text + (run->cpu[0] ? 0 : 2));
    if (run->saved_in) {
        output_text(chart->output, "<tspan " FAINT ">, from ");
        print_as_text(chart->output, AS_XML, shortened(run->saved_in));
        output_text(chart->output, "</tspan>");
    }
    output_text(chart->output, "</text>\n");
}

/* ---- A bar for each work ---- */

static void add_bar(Chart *chart, size_t run, const Row *row) {
    size_t index = 0;
    while (index < chart->group_count && !is_same_work(chart->groups[index].first, row)) {
        index++;
    }
    if (index == MOST_WORKS) {
        return;
    }
    if (index == chart->group_count) {
        chart->groups[chart->group_count++] = (BarGroup){.first = row};
    }
    chart->groups[index].rows[run] = row;
}

/* The bars are the rows with one thread and the run's leading set. */
static void choose_bars(Chart *chart) {
    for (size_t run = 0; run < chart->run_count; run++) {
        const char *const leading = leading_isa(chart->runs[run]);
        for (size_t i = 0; i < chart->runs[run]->count; i++) {
            const Row *const row = row_at(chart->runs[run], i);
            if (stands_for_run(row, leading) && row->threads == 1 && gigabytes_a_second(row) > 0) {
                add_bar(chart, run, row);
            }
        }
    }
}

static int bar_group_height(const Chart *chart) {
    return (int)chart->run_count * BAR_HEIGHT + BAR_GAP;
}

static int bars_height(const Chart *chart) {
    return HEADING_HEIGHT + (int)chart->group_count * bar_group_height(chart) + AXIS_HEIGHT;
}

/* An axis from 0, with a round step. */
typedef struct {
    double step;
    int steps;
} Axis;

static Axis axis_up_to(double greatest) {
    static const double round_steps[] = {1, 2, 5};
    const double most_steps = 6;
    double power = 1e-6;
    for (size_t i = 0;; i = (i + 1) % COUNT_OF(round_steps)) {
        const double step = round_steps[i] * power;
        if (greatest < step * most_steps) {
            return (Axis){step, (int)(greatest / step) + 1};
        }
        power *= i + 1 == COUNT_OF(round_steps) ? 10 : 1;
    }
}

static double bar_end(Axis axis, double speed) {
    return BARS_LEFT + speed / (axis.step * axis.steps) * (BARS_RIGHT - BARS_LEFT);
}

static void draw_bar_group(const Chart *chart, const BarGroup *group, Axis axis, int top) {
    const Row *const named = group->first;
    const Words grids = grids_in_words(named);
    Words label = work_in_words(named);
    if (strcmp(grids.text, "-") != 0) {
        label = words_of("%s, %s", label.text, grids.text);
    }
    draw_text(chart, BARS_LEFT - 10, top + (double)chart->run_count * BAR_HEIGHT / 2 + 4,
              is_headline_work(named) ? RIGHT_ALIGNED " font-weight=\"bold\"" : RIGHT_ALIGNED,
              label.text);
    for (size_t run = 0; run < chart->run_count; run++, top += BAR_HEIGHT) {
        const Row *const row = group->rows[run];
        const double speed = gigabytes_a_second(row);
        Words figure = {"not measured"};
        if (row) {
            draw_box(chart, run, BARS_LEFT, top, MAX(bar_end(axis, speed) - BARS_LEFT, 1));
            figure = median_in_words(row);
        }
        if (row && strcmp(row->unit, BYTES_A_SECOND) != 0) {
            figure = words_of("%.2f GB/s (%s)", speed, figure.text);
        }
        draw_text(chart, BARS_RIGHT + 14, top + 11, words_of("fill=\"%s\"", colour_of(run)).text,
                  figure.text);
    }
}

static bool has_reading(const Chart *chart) {
    return reading_row(chart->runs[0]) || reading_row(chart->runs[chart->run_count - 1]);
}

static void draw_bars(const Chart *chart, int top) {
    draw_heading(chart, top, "One thread, in GB/s of input",
                 has_reading(chart) ? "Longer is faster. A dashed line is the speed of only "
                                      "reading memory. An int16 cell is two bytes."
                                    : "Longer is faster.");
    top += HEADING_HEIGHT;
    const int bottom = top + (int)chart->group_count * bar_group_height(chart);
    double greatest = 0;
    for (size_t run = 0; run < chart->run_count; run++) {
        for (size_t i = 0; i < chart->group_count; i++) {
            greatest = MAX(greatest, gigabytes_a_second(chart->groups[i].rows[run]));
        }
    }
    const Axis axis = axis_up_to(greatest);
    for (int i = 0; i <= axis.steps; i++) {
        const double x = bar_end(axis, axis.step * i);
        draw_upright(chart, x, top, bottom, GRID_LINE);
        draw_text(chart, x, bottom + 14, CENTRED " " FAINT, words_of("%g", axis.step * i).text);
    }
    for (size_t i = 0; i < chart->group_count; i++) {
        draw_bar_group(chart, &chart->groups[i], axis,
                       top + BAR_GAP / 2 + (int)i * bar_group_height(chart));
    }
    for (size_t run = 0; run < chart->run_count; run++) {
        const Row *const reading = reading_row(chart->runs[run]);
        if (reading) {
            draw_upright(chart, bar_end(axis, gigabytes_a_second(reading)), top, bottom,
                         words_of("stroke=\"%s\" " DASHED, colour_of(run)).text);
        }
    }
}

/* ---- Speed against threads ---- */

typedef struct {
    const Row *points[MOST_POINTS]; /* from the fewest threads to the most */
    size_t count;
} Curve;

/* `first` is the row with one thread, or null for a curve with no points. */
static Curve curve_from(const Figures *run, const Row *first) {
    Curve curve = {.count = 0};
    for (const Row *next = first; next && curve.count < MOST_POINTS;) {
        const Row *const last = curve.points[curve.count++] = next;
        next = NULL;
        for (size_t i = 0; i < run->count; i++) {
            const Row *const row = row_at(run, i);
            if (is_same_curve(row, last) && row->threads > last->threads &&
                (!next || row->threads < next->threads)) {
                next = row;
            }
        }
    }
    return curve;
}

/* The logarithm to base 2 of a number above 0. Working it out here spares linking libm. */
static double doublings(double value) {
    double result = 0;
    while (value < 1) {
        value *= 2;
        result--;
    }
    while (value >= 2) {
        value /= 2;
        result++;
    }
    for (int place = 1; place <= 16; place++) {
        value *= value;
        if (value >= 2) {
            value /= 2;
            result += 1.0 / (1 << place);
        }
    }
    return result;
}

/* Both axes are logarithmic, so perfect scaling is a straight line, and a small machine's curve
 * can still be read beside a large one's. */
typedef struct {
    double lowest; /* this and the next are speeds, and powers of two */
    double highest;
    uint32_t most_threads;
    int bottom;
} Plot;

static double plot_x(const Plot *plot, uint32_t threads) {
    const double room = PLOT_RIGHT - PLOT_LEFT - 2 * PLOT_INSET;
    const double span = doublings(MAX(plot->most_threads, 2));
    return PLOT_LEFT + PLOT_INSET + room * doublings(threads) / span;
}

static double plot_y(const Plot *plot, double speed) {
    const double span = doublings(plot->highest / plot->lowest);
    return plot->bottom - PLOT_HEIGHT * doublings(speed / plot->lowest) / span;
}

static void draw_thread_mark(const Chart *chart, const Plot *plot, uint32_t threads) {
    const double x = plot_x(plot, threads);
    draw_upright(chart, x, plot->bottom - PLOT_HEIGHT, plot->bottom, GRID_LINE);
    draw_text(chart, x, plot->bottom + 28, CENTRED " " FAINT, words_of("%" PRIu32, threads).text);
}

static void draw_axes(const Chart *chart, const Plot *plot) {
    double speed = plot->lowest;
    while (speed <= plot->highest) {
        const double y = plot_y(plot, speed);
        output_printf(chart->output, "<path d=\"M%d %.1fH%d\" " GRID_LINE "/>\n", PLOT_LEFT, y,
                      PLOT_RIGHT);
        draw_text(chart, PLOT_LEFT - 8, y + 4, RIGHT_ALIGNED " " FAINT,
                  words_of("%.4g", speed).text);
        speed *= 2;
    }
    /* A power of two is left out if its label would run into the last one. */
    const double last_x = plot_x(plot, plot->most_threads);
    for (uint64_t threads = 1; threads < plot->most_threads; threads *= 2) {
        if (plot_x(plot, (uint32_t)threads) < last_x - LABEL_WIDTH) {
            draw_thread_mark(chart, plot, (uint32_t)threads);
        }
    }
    draw_thread_mark(chart, plot, plot->most_threads);
    draw_text(chart, (PLOT_LEFT + PLOT_RIGHT) / 2.0, plot->bottom + 46, CENTRED " " FAINT,
              "threads");
}

static void draw_curve(const Chart *chart, const Plot *plot, size_t run, const Curve *curve,
                       const char *style) {
    if (curve->count < 2) {
        return;
    }
    output_printf(chart->output, "<polyline fill=\"none\" stroke=\"%s\" %s points=\"",
                  colour_of(run), style);
    for (size_t i = 0; i < curve->count; i++) {
        output_printf(chart->output, "%s%.1f,%.1f", i ? " " : "",
                      plot_x(plot, curve->points[i]->threads),
                      plot_y(plot, gigabytes_a_second(curve->points[i])));
    }
    output_text(chart->output, "\"/>\n");
}

/* Where two runs have a point at the same threads, the slower one's figure goes below it. */
static bool is_labelled_below(const Row *point, size_t run, const Curve *rival) {
    for (size_t i = 0; i < rival->count; i++) {
        const Row *const other = rival->points[i];
        if (other->threads == point->threads) {
            return other->median > point->median || (other->median == point->median && run > 0);
        }
    }
    return false;
}

static void draw_points(const Chart *chart, const Plot *plot, size_t run, const Curve *curves) {
    for (size_t i = 0; i < curves[run].count; i++) {
        const Row *const point = curves[run].points[i];
        const double speed = gigabytes_a_second(point);
        const double x = plot_x(plot, point->threads);
        const double y = plot_y(plot, speed);
        const double label_y = is_labelled_below(point, run, &curves[1 - run]) ? y + 16 : y - 9;
        output_printf(chart->output, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3.5\" fill=\"%s\"/>\n", x,
                      y, colour_of(run));
        if (i + 1 < curves[run].count &&
            plot_x(plot, curves[run].points[i + 1]->threads) < x + LABEL_WIDTH) {
            continue;
        }
        draw_text(chart, x, label_y,
                  words_of(CENTRED " " OUTLINED " fill=\"%s\"", colour_of(run)).text,
                  words_of("%.3g", speed).text);
    }
}

/* Each point keeps some room above and below, for its figure. */
static void widen_to_fit(Plot *plot, const Curve *curve) {
    for (size_t i = 0; i < curve->count; i++) {
        const double speed = gigabytes_a_second(curve->points[i]);
        while (plot->lowest > speed / 1.1) {
            plot->lowest /= 2;
        }
        while (plot->highest < speed * 1.1) {
            plot->highest *= 2;
        }
        plot->most_threads = MAX(plot->most_threads, curve->points[i]->threads);
    }
}

static void draw_curves(const Chart *chart, const Row *headline, int top) {
    Curve solving[MOST_RUNS] = {{.count = 0}};
    Curve reading[MOST_RUNS] = {{.count = 0}};
    /* The two ends start out crossed, beyond any figure that a run can hold. */
    Plot plot = {0x1p140, 0x1p-140, 1, top + HEADING_HEIGHT + 8 + PLOT_HEIGHT};
    for (size_t run = 0; run < chart->run_count; run++) {
        solving[run] = curve_from(chart->runs[run], headline_row(chart->runs[run]));
        reading[run] = curve_from(chart->runs[run], reading_row(chart->runs[run]));
        widen_to_fit(&plot, &solving[run]);
        widen_to_fit(&plot, &reading[run]);
    }
    const Words remark =
        words_of("Both axes are logarithmic. A solid line is %s.%s", work_in_words(headline).text,
                 has_reading(chart) ? " A dashed line is only reading it." : "");
    draw_heading(chart, top, "More threads, in GB/s", remark.text);
    draw_axes(chart, &plot);
    for (size_t run = 0; run < chart->run_count; run++) {
        draw_curve(chart, &plot, run, &reading[run], DASHED);
        draw_curve(chart, &plot, run, &solving[run], "stroke-width=\"2.5\"");
    }
    for (size_t run = 0; run < chart->run_count; run++) {
        draw_points(chart, &plot, run, solving);
    }
}

void print_bench_chart(Output *output, const Figures *run, const Figures *other) {
    Chart chart = {.output = output, .runs = {run, other}, .run_count = other ? 2 : 1};
    choose_bars(&chart);
    const Row *headline = headline_row(run);
    if (!headline && other) {
        headline = headline_row(other);
    }
    const int legend_top = MARGIN + 28;
    const int bars_top = legend_top + (int)chart.run_count * LINE_HEIGHT + 10;
    const int curves_top = bars_top + bars_height(&chart);
    const int curves_height = HEADING_HEIGHT + PLOT_HEIGHT + 54;
    const int height = curves_top + (headline ? curves_height : 0) + MARGIN;
    output_printf(output,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
                  "viewBox=\"0 0 %d %d\" role=\"img\" font-family=\"sans-serif\" font-size=\"12\" "
                  "fill=\"#1f2328\">\n<title>tetro bench</title>\n"
                  "<rect width=\"%d\" height=\"%d\" rx=\"6\" fill=\"#ffffff\"/>\n",
                  WIDTH, height, WIDTH, height, WIDTH, height);
    draw_text(&chart, MARGIN, MARGIN + 14, "font-weight=\"bold\" font-size=\"18\"", "tetro bench");
    for (size_t i = 0; i < chart.run_count; i++) {
        draw_legend(&chart, i, legend_top + (int)i * LINE_HEIGHT);
    }
    draw_bars(&chart, bars_top);
    if (headline) {
        draw_curves(&chart, headline, curves_top);
    }
    output_text(output, "</svg>\n");
}
