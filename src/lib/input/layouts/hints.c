#include "lib/input/layouts/hints.h"

#include "lib/input/layouts/table.h"

#include <inttypes.h>

enum {
    MOST_LABELS = 4,
    MOST_FIRST_ROWS = 256,    /* lines that are tried as the first row */
    HEAVIEST_SEARCH = 4 << 20 /* past this weight, trying many flags would hold up the error */
};

/* ---- Trying flags ---- */

/* Some flags, and what reading the head with them shows. */
typedef struct {
    const Head *head;
    Skips given; /* by the caller, who has answered for what these drop */
    Skips skips;
    TablePlan plan;

    size_t corner;             /* the labels that a line above the rows has room for */
    bool has_headings;         /* a line above the rows is as wide as they are */
    bool has_side;             /* a line above the rows is a lone number */
    bool drops_row;            /* the guess skips a line that would read as a row */
    uint64_t numeric_headings; /* a line of numbers that is dropped for heading the cells, or 0 */

    size_t rows;
    size_t quoted_rows; /* whose last cell is quoted */
    bool first_is_quoted;
    size_t word_labels;  /* rows whose last label is a word */
    size_t empty_labels; /* rows whose labels are all empty */
    Census first_labels; /* those of the first row */
} Attempt;

static bool is_row_of(Span line, RowForm form) {
    const Lexer lexer = read_row(line, form);
    return found_row(lexer) && lexer.count == form.width;
}

static int64_t first_number(Span line) {
    Lexer lexer = lexer_start(line, TETRO_LAYOUT_BARE);
    int64_t value = 0;
    return lexer_next(&lexer, &value) ? value : -1;
}

/* Whether the cells rise or fall evenly, as headings do: years, or the numbers of columns. */
static bool steps_like_headings(Span line, RowForm form) {
    Lexer lexer = lexer_for_row(line, form);
    int64_t previous = 0;
    int64_t step = 0;
    bool are_years = true;
    bool are_numbers = true;
    for (int64_t value = 0; lexer_next(&lexer, &value); previous = value) {
        step = lexer.count == 2 ? value - previous : step;
        are_years &= value >= 1000 && (lexer.count == 1 || (step != 0 && value == previous + step));
        are_numbers &= value == (int64_t)lexer.count - 1;
    }
    return are_years || are_numbers;
}

static bool is_mostly_numbers(Span line) {
    for (const char *separator = SEPARATORS; *separator; separator++) {
        const Census all = take_census(line, (uint8_t)*separator, 0, IGNORE_QUOTES);
        if (all.numbers + all.marked > MAX(all.words, 1)) {
            return true;
        }
    }
    return false;
}

/* Whether the first two rows start with 0 and 1, or with 1 and 2. */
static bool starts_with_index(const Attempt *attempt) {
    const size_t at = attempt->plan.at;
    const int64_t first = first_number(head_text(attempt->head, at));
    return (first == 0 || first == 1) && at + 1 < attempt->head->count &&
           first_number(head_text(attempt->head, at + 1)) == first + 1;
}

/* Whether --skip-lines may drop the line, which it may not if it holds data. */
static bool may_drop(Attempt *attempt, size_t index) {
    const TablePlan *const plan = &attempt->plan;
    const Span line = head_text(attempt->head, index);
    const size_t width = plan->form.width;
    const Census kept = take_census(line, plan->separator, plan->form.labels, HEED_QUOTES);
    const bool has_amounts = kept.numbers + kept.marked > 0;
    const bool lacks_last_cell =
        has_amounts && kept.words == 0 && split_fields(line, plan->separator).trailing_empty;
    if (lacks_last_cell || (kept.count == width && (has_amounts || kept.words == 0))) {
        return false;
    }
    const Lexer numbers = read_row(line, UNLABELLED);
    if (!found_row(numbers)) {
        return !is_mostly_numbers(line);
    }
    if (numbers.count == 1 && !attempt->has_side) {
        attempt->has_side = true;
        return width > 2 || first_number(line) == (int64_t)width;
    }
    /* Numbers may head the cells alone, but only over one column of labels: words, or an index. */
    if (numbers.count != width || plan->form.labels != 1 || attempt->numeric_headings > 0) {
        return false;
    }
    attempt->numeric_headings = head_number(attempt->head, index);
    attempt->corner = MAX(attempt->corner, (size_t)starts_with_index(attempt));
    return true;
}

static bool try_lines_above(Attempt *attempt) {
    const TablePlan *const plan = &attempt->plan;
    for (size_t index = 0; index < plan->at; index++) {
        const Span line = head_text(attempt->head, index);
        if (is_blank_or_comment(line)) {
            continue;
        }
        if (head_number(attempt->head, index) > attempt->skips.lines) {
            attempt->drops_row |= is_row_of(line, plan->form);
        } else if (!may_drop(attempt, index)) {
            return false;
        }
        const Fields fields = split_fields(line, plan->separator);
        if (fields.count == plan->form.labels + plan->form.width) {
            const size_t unnamed =
                take_census(line, plan->separator, fields.leading_empty, HEED_QUOTES).unnamed;
            attempt->corner = MAX(attempt->corner, fields.leading_empty + unnamed);
            attempt->has_headings = true;
        }
    }
    return true;
}

static void count_labels(Attempt *attempt, Span line) {
    const RowForm form = attempt->plan.form;
    const Span labels = {line.start, lexer_for_row(line, form).at};
    const Census all = take_census(labels, form.separator, 0, HEED_QUOTES);
    attempt->word_labels +=
        take_census(labels, form.separator, form.labels - 1, HEED_QUOTES).words > 0;
    attempt->empty_labels += all.count == 0;
    attempt->first_labels = attempt->rows == 0 ? all : attempt->first_labels;
}

static bool try_rows(Attempt *attempt) {
    const RowForm form = attempt->plan.form;
    bool after_gap = false;
    for (size_t index = attempt->plan.at; index < attempt->head->count; index++) {
        const Span line = head_text(attempt->head, index);
        const Lexer lexer = read_row(line, form);
        if (lexer.fault == LEX_OK && lexer.count == 0 && !lexer.after_label) {
            after_gap |= lexer.only_delimiters;
            continue;
        }
        if (lexer.fault != LEX_OK || lexer.count != form.width || after_gap) {
            return false;
        }
        if (form.labels > 0) {
            count_labels(attempt, line);
        }
        attempt->quoted_rows += *lexer.mark == '"';
        attempt->first_is_quoted |= attempt->rows == 0 && *lexer.mark == '"';
        attempt->rows++;
    }
    return true;
}

static bool adds_labels(const Attempt *attempt) {
    return attempt->skips.cols > attempt->given.cols;
}

/* The sheet starts in a later column. */
static bool has_margin(const Attempt *attempt) {
    return attempt->empty_labels == attempt->rows;
}

/* The first row reads as cells, but its label is unlike those below, as a heading's would be. */
static bool has_heading_for_label(const Attempt *attempt) {
    const bool is_empty = attempt->first_labels.count == 0;
    const Span first_row = head_text(attempt->head, attempt->plan.at);
    const bool is_only_word = attempt->first_labels.words > 0 && attempt->word_labels == 1 &&
                              attempt->plan.form.labels == 1 &&
                              !starts_like_number(without_mark(first_row)) &&
                              steps_like_headings(first_row, attempt->plan.form);
    return adds_labels(attempt) && attempt->rows > 1 && !attempt->has_headings &&
           (is_only_word || (is_empty && attempt->empty_labels == 1));
}

/* Whether the hint should drop the first row, and say so. --skip-lines would silence the warning
 * that numbered or quoted headings get, so those count too. */
static bool starts_with_headings(const Attempt *attempt) {
    const TablePlan *const plan = &attempt->plan;
    if (has_heading_for_label(attempt)) {
        return true;
    }
    if (!attempt->skips.lines_given || attempt->has_headings) {
        return false;
    }
    const bool alone_quoted =
        attempt->first_is_quoted && attempt->quoted_rows == 1 && attempt->rows > 1;
    return alone_quoted || counts_like_headings(head_text(attempt->head, plan->at), plan->form);
}

/* A column of numbers with a bad cell in it is not one of labels. */
static bool has_likely_labels(const Attempt *attempt) {
    const RowForm form = attempt->plan.form;
    /* "ncols 5" is more likely a setting than a labelled row. */
    if (form.width == 1 && form.separator == ' ' && (form.labels > 1 || attempt->rows < 4)) {
        return false;
    }
    const bool mostly_words = 2 * (attempt->word_labels + attempt->empty_labels) > attempt->rows &&
                              (attempt->rows > 1 || attempt->first_labels.numbers == 0);
    return mostly_words || attempt->corner == form.labels || has_heading_for_label(attempt);
}

static bool try_skips(Attempt *attempt, Skips skips) {
    *attempt = (Attempt){.head = attempt->head, .given = attempt->given, .skips = skips};
    plan_table(attempt->head, skips, false, &attempt->plan);
    if (attempt->plan.kind != PLAN_ROWS || !try_lines_above(attempt) || !try_rows(attempt)) {
        return false;
    }
    const bool leaves_labels =
        attempt->corner > attempt->plan.form.labels && !attempt->given.cols_given;
    return !leaves_labels && !(attempt->drops_row && has_margin(attempt)) &&
           (!adds_labels(attempt) || has_likely_labels(attempt));
}

static bool try_labels(Attempt *attempt, Skips skips) {
    const bool may_search = attempt->head->weight <= HEAVIEST_SEARCH;
    while (!try_skips(attempt, skips)) {
        if (skips.cols >= MOST_LABELS || !may_search) {
            return false;
        }
        skips.cols_given = true;
        skips.cols++;
    }
    return true;
}

/* Looks for the flags that drop the fewest lines, and then the fewest columns. */
static bool find_skips(Attempt *attempt) {
    const Head *const head = attempt->head;
    Skips skips = attempt->given;
    bool found = try_labels(attempt, skips);
    const size_t end = head->weight <= HEAVIEST_SEARCH ? MIN(head->count, MOST_FIRST_ROWS) : 0;
    for (size_t index = 0; index < end && !found; index++) {
        skips.lines_given = true;
        skips.lines = (uint32_t)MIN(head_number(head, index) - 1, UINT32_MAX);
        found = !is_blank_or_comment(head_text(head, index)) && try_labels(attempt, skips);
    }
    return found;
}

/* The line of numbers that the hint drops, and so must name, or 0. */
static uint64_t dropped_numbers(const Attempt *attempt) {
    return starts_with_headings(attempt) ? head_number(attempt->head, attempt->plan.at)
                                         : attempt->numeric_headings;
}

static const char *over_labels(const Attempt *attempt) {
    return adds_labels(attempt) && !has_margin(attempt) ? " over labels" : "";
}

/* Ends a sentence that has "if ..., use" with the flags. */
static void append_flags(const Attempt *attempt, Fault *fault) {
    const uint64_t first_row = head_number(attempt->head, attempt->plan.at);
    if (starts_with_headings(attempt)) {
        append_skips(fault, skipping_lines(first_row, attempt->plan.form));
        return;
    }
    append_skips(fault, attempt->skips);
    /* In a single line, an empty first cell may as well be the corner of the headings. */
    const bool shows_margin =
        has_margin(attempt) && attempt->rows > 1 &&
        !steps_like_headings(head_text(attempt->head, attempt->plan.at), attempt->plan.form);
    if (!adds_labels(attempt) || attempt->has_headings || attempt->numeric_headings > 0 ||
        shows_margin) {
        return;
    }
    fault_append(fault, ", and --skip-lines %" PRIu64 " %s, if ", first_row,
                 attempt->skips.lines_given ? "instead" : "too");
    if (first_row == fault->line) {
        fault_append(fault, "this line is headings");
    } else {
        fault_append(fault, "line %" PRIu64 " is headings", first_row);
    }
}

/* ---- For a table ---- */

/* Whether the first line of numbers is a header, and the lines under it are its rows. */
static bool reads_as_rows(const Head *head) {
    int32_t sides[2] = {0};
    int64_t rows = -1;
    for (size_t index = 0; index < head->count && rows < sides[0]; index++) {
        const Lexer fresh = lexer_start(head_text(head, index), TETRO_LAYOUT_ROWS);
        Lexer lexer = fresh;
        lexer_cells(&lexer, rows < 0 ? sides : NULL, rows < 0 ? 2 : TETRO_MAX_COLS);
        if (holds_no_cell(fresh) || (rows < 0 && !found_row(lexer) && is_title(&fresh))) {
            sides[0] = rows < 0 ? 0 : sides[0];
            continue;
        }
        const int64_t wanted = rows < 0 ? 2 : sides[1];
        if (!found_row(lexer) || (int64_t)lexer.count != wanted ||
            !shape_is_valid(sides[0], sides[1])) {
            return false;
        }
        rows++;
    }
    return rows > 0 && sides[1] != 2;
}

static bool reads_as_blocks(const Head *head) {
    size_t width = 0;
    size_t cells = 0;
    for (size_t index = 0; index < head->count; index++) {
        const Lexer lexer = read_row(head_text(head, index), UNLABELLED);
        const bool ends_small_block = lexer.count == 0 && cells > 0 && cells < 4;
        if (lexer.fault != LEX_OK || lexer.only_delimiters || ends_small_block ||
            (lexer.count > 0 && width > 0 && lexer.count != width)) {
            return false;
        }
        width = lexer.count;
        cells = width > 0 ? cells + width : 0;
    }
    return true;
}

void suggest_for_table(const Head *head, Skips given, Fault *fault) {
    Attempt attempt = {.head = head, .given = given};
    const bool has_skips = given.lines_given || given.cols_given;
    if (!has_skips && reads_as_rows(head)) {
        fault_append(fault, "; if the first line is a header, use --layout rows");
    } else if (!has_skips && reads_as_blocks(head)) {
        fault_append(fault, "; if blank lines or comments part grids, use --layout blocks");
    } else if (!strstr(fault->message, NESTED_LIST_HINT) && find_skips(&attempt)) {
        const uint64_t first_row = head_number(head, attempt.plan.at);
        if (dropped_numbers(&attempt) > 0) {
            fault_append(fault, "; if line %" PRIu64 " is headings%s, use",
                         dropped_numbers(&attempt), over_labels(&attempt));
        } else if (!adds_labels(&attempt)) {
            fault_append(fault, "; if the rows start at line %" PRIu64 ", use", first_row);
        } else {
            fault_append(fault, "; if each row starts with %s, use",
                         has_margin(&attempt) ? "an empty cell" : "a label");
        }
        append_flags(&attempt, fault);
    }
}

/* ---- For the rows layout ---- */

bool is_octave_comment(Span line) {
    return starts_with(line, "# ndims:");
}

/* Rows of digits such as 10110, and a side above its rows, read as tokens only for a while. */
static bool starts_like_other_form(const Head *head) {
    if (head->count < 2) {
        return false;
    }
    const Span first = head_text(head, 0);
    const Span second = head_text(head, 1);
    int32_t sides[2] = {0};
    Lexer header = lexer_start(first, TETRO_LAYOUT_ROWS);
    lexer_cells(&header, sides, 2);
    const size_t width = read_row(second, UNLABELLED).count;
    const size_t digits = width == 1 && span_size(second) >= 3 ? span_size(second) : SIZE_MAX;
    if (header.count == 1) {
        return digits == span_size(first) || digits == (size_t)sides[0] ||
               (width > 1 && width == (size_t)sides[0]);
    }
    return header.count == 2 && sides[1] > 0 && digits == (size_t)sides[1];
}

static bool reads_as_tokens(const Head *head) {
    int64_t rows = 0; /* of a header whose columns are to come */
    int64_t cells_left = 0;
    size_t widths[2] = {0}; /* of the first line, and of the first that differs from it */
    for (size_t index = 0; index < head->count; index++) {
        Lexer lexer = lexer_start(head_text(head, index), TETRO_LAYOUT_ROWS);
        for (int64_t value = 0; lexer_next(&lexer, &value);) {
            if (value != (int32_t)value) {
                return false;
            }
            if (cells_left > 0) {
                cells_left--;
            } else if (rows == 0) {
                rows = value == 0 ? -1 : value;
            } else if (shape_is_valid(rows, value)) {
                cells_left = rows * value;
                rows = 0;
            } else {
                return false;
            }
        }
        if (lexer.fault != LEX_OK) {
            return false;
        }
        if (index == 0 || (widths[1] == 0 && lexer.count != widths[0])) {
            widths[index > 0] = lexer.count;
        }
    }
    /* As tokens, a count and the header after it would be taken for a header and a cell. */
    return head->count > 0 && !(widths[0] == 1 && widths[1] == 2);
}

static void suggest_bare(const Head *head, Fault *fault) {
    Attempt attempt = {.head = head};
    plan_table(head, attempt.given, false, &attempt.plan);
    /* The line that failed may be headings, whose rows are yet to come. */
    if (attempt.plan.kind == PLAN_NO_ROWS && fault->line > 0 && attempt.plan.skipped > 0) {
        fault_append(fault, "; if the file is one grid with no header, use --layout bare");
        return;
    }
    const bool found = find_skips(&attempt);
    /* Two numbers on or under lines that only a flag can drop are more likely a header. */
    const bool may_be_header = attempt.numeric_headings > 0 ||
                               (attempt.skips.lines_given && attempt.plan.form.labels == 0);
    const size_t least_width = may_be_header ? 3 : 2;
    if (found && attempt.plan.form.width >= least_width) {
        fault_append(fault, "; if the file is one grid with no header");
        if (dropped_numbers(&attempt) > 0) {
            fault_append(fault, ", and line %" PRIu64 " is headings%s", dropped_numbers(&attempt),
                         over_labels(&attempt));
        }
        fault_append(fault, ", use --layout bare");
        append_flags(&attempt, fault);
    }
}

void suggest_layouts(const Head *head, Fault *fault) {
    bool nested_list = false;
    bool by_columns = false;
    for (size_t index = 0; index < head->count; index++) {
        nested_list |= starts_like_nested_list(without_mark(head_text(head, index)));
        by_columns |= is_octave_comment(head_text(head, index));
    }
    if (nested_list) {
        fault_append(fault, "%s", strstr(fault->message, NESTED_LIST_HINT) ? "" : NESTED_LIST_HINT);
    } else if (by_columns) {
        fault_append(fault,
                     "; Octave wrote this matrix by columns: write it with dlmwrite instead");
    } else {
        suggest_bare(head, fault);
        if (reads_as_tokens(head) && !starts_like_other_form(head)) {
            fault_append(fault, "; if line breaks mean nothing, use --layout tokens");
        }
    }
}
