#include "tool/bench/report.h"

#include "tool/bench/cpu_name.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

/* ---- Rows in words ---- */

Words words_of(const char *format, ...) {
    Words words;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words.text, sizeof words.text, format, arguments);
    va_end(arguments);
    return words;
}

/* A work that only a later release knows goes by its name. */
Words work_in_words(const Row *row) {
    static const struct {
        const char *work;
        const char *words;
    } works[] = {
        {"memory", "only reading text"},       {"scanner", "text to cells"},
        {"both", "text to answers"},           {"mixed", "text to answers"},
        {"signed", "signed text to answers"},  {"long", "32-bit text to answers"},
        {"kernel", "int16 arrays to answers"}, {"stack", "int16 stack to answers"},
        {"call", "one call for one array"},    {"files", "files to answers"},
    };
    for (size_t i = 0; i < COUNT_OF(works); i++) {
        if (strcmp(row->work, works[i].work) == 0) {
            return words_of("%s", works[i].words);
        }
    }
    return words_of("%s", row->work);
}

Words grids_in_words(const Row *row) {
    if (row->rows > 0) {
        return words_of("%" PRIu32 "x%" PRIu32, row->rows, row->cols);
    }
    return words_of("%s", strcmp(row->work, "mixed") == 0 ? "4 to 10" : "-");
}

/* A median in a unit that people read easily. */
typedef struct {
    Words number;
    const char *unit;
} Quantity;

static Quantity quantity_of(const Row *row) {
    static const struct {
        const char *saved;
        const char *shown;
        double scale;
    } units[] = {
        {BYTES_A_SECOND, "GB/s", 1e-9},
        {CELLS_A_SECOND, "Gcells/s", 1e-9},
        {SECONDS_A_GRID, "ns", 1e9},
    };
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (strcmp(row->unit, units[i].saved) == 0) {
            /* A small file's speed would show as 0.00 with two decimals. */
            const double figure = row->median * units[i].scale;
            return (Quantity){words_of("%.*f", figure < 0.1 ? 4 : 2, figure), units[i].shown};
        }
    }
    return (Quantity){words_of("%.4g", row->median), row->unit};
}

Words median_in_words(const Row *row) {
    const Quantity median = quantity_of(row);
    return words_of("%s %s", median.number.text, median.unit);
}

static const char *verdict_of(const Row *row, const Row *other) {
    if (is_within_noise(row, other)) {
        return "within noise";
    }
    return speed_ratio(row, other) > 1 ? "faster" : "slower";
}

/* ---- Text that stays text ---- */

/* An underscore inside a word, as in x86_64, means nothing to Markdown. */
static bool is_markdown_mark(const char *text, const char *at) {
    if (*at == '_') {
        return at == text || !isalnum((uint8_t)at[-1]) || !isalnum((uint8_t)at[1]);
    }
    return strchr("\\`*[]|~$", *at) != NULL;
}

/* XML has no way to write U+FFFE and U+FFFF. */
static bool is_barred_from_xml(const char *at) {
    return strncmp(at, "\xEF\xBF\xBE", 3) == 0 || strncmp(at, "\xEF\xBF\xBF", 3) == 0;
}

void print_as_text(Output *output, Markup markup, const char *text) {
    const Description printable = describe_path(text);
    if (markup == AS_PLAIN_TEXT) {
        output_text(output, printable.text);
        return;
    }
    for (const char *at = printable.text; *at; at++) {
        if (*at == '&') {
            output_text(output, "&amp;");
        } else if (*at == '<' || *at == '>') {
            output_text(output, *at == '<' ? "&lt;" : "&gt;");
        } else if (markup == AS_MARKDOWN && is_markdown_mark(printable.text, at)) {
            output_printf(output, "\\%c", *at);
        } else if (is_barred_from_xml(at)) {
            output_text(output, "&#xFFFD;");
            at += 2;
        } else {
            output_bytes(output, at, 1);
        }
    }
}

/* ---- Which rows are shown ---- */

/* A line of the table. Where only one run has the row, the other's is null. */
typedef struct {
    const Row *row;
    const Row *other;
} RowPair;

/* Real runs have a few dozen lines to show. */
typedef struct {
    RowPair pairs[256];
    size_t count;
} ShownRows;

static const Row *either_row(RowPair pair) {
    return pair.row ? pair.row : pair.other;
}

/* Each work has one line. The headline's work also has a line for each set and thread count. */
static bool is_shown(const Row *row, const char *leading) {
    const bool leads = stands_for_run(row, leading);
    if (is_headline_work(row)) {
        return leads || row->threads == 1;
    }
    return leads && row->threads == 1;
}

/* A row of the other run that stands beside none goes after the lines of the same work. */
static void add_unless_paired(ShownRows *shown, const Row *other) {
    size_t place = shown->count;
    for (size_t i = 0; i < shown->count; i++) {
        if (shown->pairs[i].other == other) {
            return;
        }
        if (is_same_work(either_row(shown->pairs[i]), other)) {
            place = i + 1;
        }
    }
    memmove(shown->pairs + place + 1, shown->pairs + place,
            (shown->count++ - place) * sizeof(RowPair));
    shown->pairs[place] = (RowPair){NULL, other};
}

static void choose_shown_rows(ShownRows *shown, const Figures *run, const Figures *other) {
    shown->count = 0;
    const char *const leading = leading_isa(run);
    for (size_t i = 0; i < run->count && shown->count < COUNT_OF(shown->pairs); i++) {
        const Row *const row = row_at(run, i);
        if (is_shown(row, leading)) {
            shown->pairs[shown->count++] =
                (RowPair){row, other ? counterpart_of(row, run, other) : NULL};
        }
    }
    if (!other) {
        return;
    }
    const char *const other_leading = leading_isa(other);
    for (size_t i = 0; i < other->count && shown->count < COUNT_OF(shown->pairs); i++) {
        if (is_shown(row_at(other, i), other_leading)) {
            add_unless_paired(shown, row_at(other, i));
        }
    }
}

/* ---- The table ---- */

typedef struct {
    Output *output;
    Markup markup;
    const Figures *run;
    const Figures *other;
    const char *run_label; /* this and the next are what the table calls the two runs */
    const char *other_label;
} Page;

/* Prints nothing if the text is empty. */
static void print_after(const Page *page, const char *before, const char *text) {
    if (*text) {
        output_text(page->output, before);
        print_as_text(page->output, page->markup, text);
    }
}

static void print_headline(const Page *page, const Row *row) {
    Output *const output = page->output;
    const Figures *const run = page->run;
    const char *const bold = page->markup == AS_MARKDOWN ? "**" : "";
    const char *const next_line = page->markup == AS_MARKDOWN ? "\n\n" : "\n";
    output_printf(output, "%s%s%s on one thread", bold, median_in_words(row).text, bold);
    print_after(page, " with ", row->isa);
    if (run->path[0]) {
        output_printf(output, ": %" PRIu64 " file%s of %" PRIu64 " bytes", run->files,
                      plural(run->files), run->bytes);
        print_after(page, run->files > 1 ? " in all, starting with " : ", ", run->path);
    } else {
        print_after(page, ": ", work_in_words(row).text);
        print_after(page, ", in grids of ", grids_in_words(row).text);
    }
    const Row *const reading = reading_row(run);
    if (reading) {
        output_printf(output, "%s%.0f%% of the speed of only reading that text from memory",
                      next_line, 100 * speed_ratio(row, reading));
    }
    const Row *const match = page->other ? counterpart_of(row, run, page->other) : NULL;
    if (match) {
        output_printf(output, "%s%.2f times the %s run's speed", next_line, speed_ratio(row, match),
                      page->other_label);
        print_after(page, " with ", match->isa);
        output_printf(output, ": %s", verdict_of(row, match));
    }
    output_text(output, "\n\n");
}

enum { WORK, GRIDS, ISA, THREADS, MEDIAN, UNIT, SPREAD, OTHER_MEDIAN, SPEED, VERDICT, COLUMNS };

/* As in printf, a negative width is of a column that is set to the left. */
static const int column_widths[COLUMNS] = {-23, -7, -6, 7, 7, -8, 4, 7, 6, 0};

static size_t column_count(const Page *page) {
    return page->other ? COLUMNS : OTHER_MEDIAN;
}

static void print_cells(const Page *page, const Words *cells) {
    if (page->markup == AS_MARKDOWN) {
        for (size_t column = 0; column < column_count(page); column++) {
            output_text(page->output, "| ");
            print_as_text(page->output, AS_MARKDOWN, cells[column].text);
            output_text(page->output, " ");
        }
        output_text(page->output, "|\n");
        return;
    }
    size_t count = column_count(page);
    while (!cells[count - 1].text[0]) {
        count--;
    }
    for (size_t column = 0; column < count; column++) {
        output_printf(page->output, "%*s%s", column_widths[column],
                      describe_path(cells[column].text).text, column + 1 < count ? " " : "\n");
    }
}

static void print_headings(const Page *page) {
    Words cells[COLUMNS] = {
        [WORK] = {"work"},     [GRIDS] = {"grids"}, [ISA] = {"isa"},    [THREADS] = {"threads"},
        [MEDIAN] = {"median"}, [SPREAD] = {"+/-"},  [SPEED] = {"speed"}};
    if (page->other && page->run->saved_in) {
        cells[MEDIAN] = words_of("%s", page->run_label);
    }
    cells[OTHER_MEDIAN] = words_of("%s", page->other_label);
    print_cells(page, cells);
    if (page->markup == AS_MARKDOWN) {
        for (size_t column = 0; column < column_count(page); column++) {
            output_text(page->output, column_widths[column] > 0 ? "| ---: " : "| --- ");
        }
        output_text(page->output, "|\n");
    }
}

/* It also says how the other row differs, if that is not an exact match. */
static Words verdict_in_words(const Row *row, const Row *other) {
    Words words = words_of("%s", verdict_of(row, other));
    if (strcmp(row->isa, other->isa) != 0) {
        words = words_of("%s, against %s", words.text, other->isa);
    }
    if (row->threads != other->threads) {
        words = words_of("%s, against %" PRIu32 " threads", words.text, other->threads);
    }
    return words;
}

static void print_pair(const Page *page, RowPair pair) {
    const Row *const named = either_row(pair);
    Words cells[COLUMNS] = {[MEDIAN] = {"-"}, [OTHER_MEDIAN] = {"-"}};
    cells[WORK] = work_in_words(named);
    cells[GRIDS] = grids_in_words(named);
    cells[ISA] = words_of("%s", named->isa);
    cells[THREADS] = words_of("%" PRIu32, named->threads);
    cells[UNIT] = words_of("%s", quantity_of(named).unit);
    if (pair.row) {
        cells[MEDIAN] = quantity_of(pair.row).number;
        cells[SPREAD] = words_of("%.0f%%", (pair.row->q3 - pair.row->q1) / pair.row->median * 50);
    }
    if (pair.other) {
        cells[OTHER_MEDIAN] = quantity_of(pair.other).number;
    }
    if (pair.row && pair.other) {
        cells[SPEED] = words_of("%.2fx", speed_ratio(pair.row, pair.other));
        cells[VERDICT] = verdict_in_words(pair.row, pair.other);
    }
    print_cells(page, cells);
}

Words cpus_in_words(const Figures *run) {
    enum { MOST_COUNTED = 64 }; /* they are counted as the threads that a solver would use */
    const Words words = words_of(", %" PRIu32 "%s CPU%s", run->cpus,
                                 run->cpus == MOST_COUNTED ? " or more" : "", plural(run->cpus));
    return run->cpus > 0 ? words : (Words){""};
}

static void print_machine(const Page *page, const char *label, const Figures *run) {
    output_text(page->output, page->markup == AS_MARKDOWN ? "- " : "");
    if (page->other) {
        output_printf(page->output, "%-12s", words_of("%s run:", label).text);
    }
    output_text(page->output, "tetro");
    print_after(page, " ", run->version);
    print_after(page, ", ", readable_cpu_name(run->cpu).text);
    print_after(page, ", ", run->arch);
    output_text(page->output, cpus_in_words(run).text);
    print_after(page, ", ", run->compiler);
    print_after(page, ", from ", run->saved_in ? run->saved_in : "");
    output_text(page->output, "\n");
}

void print_bench_table(Output *output, Markup markup, const Figures *run, const Figures *other) {
    Page page = {output, markup, run, other, "this", "saved"};
    if (run->saved_in) {
        page.run_label = "first";
        page.other_label = "second";
    }
    const Row *const headline = headline_row(run);
    if (headline) {
        print_headline(&page, headline);
    }
    ShownRows shown;
    choose_shown_rows(&shown, run, other);
    print_headings(&page);
    for (size_t i = 0; i < shown.count; i++) {
        print_pair(&page, shown.pairs[i]);
    }
    output_text(output, "\n");
    print_machine(&page, page.run_label, run);
    if (other) {
        print_machine(&page, page.other_label, other);
    }
    output_text(output, markup == AS_MARKDOWN ? "\nMedians" : "Medians");
    if (run->rounds > 0) {
        output_printf(output, " of %" PRIu32 " rounds", run->rounds);
    }
    output_printf(output, ", +/- half the interquartile range.%s\n",
                  markup == AS_MARKDOWN ? "" : " --format jsonl has every row.");
}
