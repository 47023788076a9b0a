#include "lib/input/layouts/plan.h"

#include <inttypes.h>

/* A line, split at each separator in turn. */
typedef struct {
    size_t index;
    uint64_t number;
    Span whole;
    Fields by[SEPARATOR_COUNT];
} Split;

/* A line that did not read as a row of this form. */
typedef struct {
    bool found;
    size_t index;
    RowForm form;
} NonRow;

/* Only the rows tell which separator the lines above them have, so each is tried meanwhile. */
typedef struct {
    Fields latest;      /* the last line that was skipped */
    bool on_trust;      /* that line has numbers, so the first row must prove it to be headings */
    bool has_headings;  /* so only rows may follow */
    size_t first_width; /* of the first line, if it has several fields */
    NonRow refused;     /* the first line that is neither a title nor the headings */
} Guess;

typedef struct {
    const Head *head;
    Skips skips;
    TablePlan *plan;
    Guess guesses[SEPARATOR_COUNT];
    NonRow second; /* of the skipped lines */
    NonRow latest;
    uint64_t unnoted_line; /* where a note on the skipped lines is due, or 0 */
} Planner;

static Fault *add_remark(TablePlan *plan, ItemKind kind) {
    plan->remarks[plan->remark_count].kind = kind;
    return &plan->remarks[plan->remark_count++].fault;
}

/* ---- Labels ---- */

static bool is_full_after(const Fields *fields, size_t empty) {
    return fields->filled > 0 && fields->leading_empty == empty &&
           fields->count == empty + fields->filled;
}

static bool is_all_quoted(const Fields *fields) {
    return is_full_after(fields, 0) && fields->quoted == fields->filled;
}

/* A lone field with empty ones on both sides is as likely to be a title. */
static bool has_corner(const Fields *headings, const Fields *row) {
    return is_full_after(headings, 1) && headings->count == row->count &&
           (headings->filled > 1 || !headings->trailing_empty);
}

/* R's write.table gives the labels no heading, and quotes both. */
static bool lacks_corner(const Fields *headings, const Fields *row) {
    return is_all_quoted(headings) && headings->count + 1 == row->count && row->first_quoted &&
           row->quoted == 1 && row->leading_empty == 0;
}

/* The separator by which the headings prove that the line has a label, or SEPARATOR_COUNT. */
static size_t proven_separator(const Planner *planner, const Split *line) {
    size_t index = 0;
    for (; index < SEPARATOR_COUNT; index++) {
        const Fields *const headings = &planner->guesses[index].latest;
        if (has_corner(headings, &line->by[index]) || lacks_corner(headings, &line->by[index])) {
            break;
        }
    }
    return index;
}

/* With no headings to go by, it is the first separator that the line has. */
static size_t first_separator(const Split *line) {
    size_t first = 0;
    while (first < BLANK_SEPARATOR && line->by[first].count < 2) {
        first++;
    }
    return first;
}

/* A later one may do if it leaves two cells or more, since "1;2,5" is no label and a 5. */
static size_t separator_after(const Split *line, uint32_t labels) {
    const size_t first = first_separator(line);
    for (size_t index = first; index < SEPARATOR_COUNT; index++) {
        const Lexer lexer = read_row(line->whole, labelled_form(labels, index));
        if (found_row(lexer) && (index == first || lexer.count > 1)) {
            return index;
        }
    }
    return first;
}

static Split split_line(const Head *head, size_t index) {
    const Span whole = head_text(head, index);
    Split line = {.index = index, .number = head_number(head, index), .whole = whole};
    for (size_t separator = 0; separator < SEPARATOR_COUNT; separator++) {
        line.by[separator] = split_fields(whole, (uint8_t)SEPARATORS[separator]);
    }
    return line;
}

/* How the line would be spelt if it were the first row. */
static RowForm form_of(const Planner *planner, const Split *line) {
    const uint32_t labels = planner->skips.cols_given ? planner->skips.cols : 1;
    const size_t proven = proven_separator(planner, line);
    if (labels > 0 && proven < SEPARATOR_COUNT) {
        RowForm form = labelled_form(labels, proven);
        form.width = line->by[proven].count - labels;
        return form;
    }
    if (labels > 0 && planner->skips.cols_given) {
        return labelled_form(labels, separator_after(line, labels));
    }
    return UNLABELLED;
}

/* ---- Titles and headings ---- */

static void refuse(const Planner *planner, NonRow line) {
    TablePlan *const plan = planner->plan;
    const Span text = head_text(planner->head, line.index);
    const uint64_t number = head_number(planner->head, line.index);
    Lexer lexer = read_row(text, line.form);
    if (found_row(lexer)) {
        lexer = read_row(text, UNLABELLED);
    }
    if (lexer.fault == LEX_OK) {
        fault_at(&plan->refusal, number, 1, "the line has no cell after the %" PRIu32 " dropped",
                 line.form.labels);
    } else {
        lexer_explain(&lexer, number, &plan->refusal);
    }
    plan->kind = PLAN_REFUSED;
}

static bool has_only_missing_values(const Fields *fields, uint32_t labels) {
    return fields->missing > 0 && fields->missing + labels >= fields->filled;
}

/* "Table 1" is one field of text among commas, but "NA 9 9" is a row wherever it stands. */
static bool has_no_number(const Split *line, size_t separator) {
    bool like_a_row = false;
    for (const Fields *fields = line->by; fields < line->by + SEPARATOR_COUNT; fields++) {
        like_a_row |= fields->bare_numbers >= 2 && fields->numbers + 1 >= fields->filled;
    }
    const Lexer lexer = lexer_start(line->whole, TETRO_LAYOUT_BARE);
    return is_title(&lexer) || (line->by[separator].numbers == 0 && !like_a_row);
}

static bool is_numbered_headings(const Planner *planner, const Fields *fields) {
    return (is_full_after(fields, 1) || is_full_after(fields, MAX(planner->skips.cols, 1))) &&
           (fields->counts_up || fields->bare_numbers == 0);
}

/* Returns false if, with this separator, the line is neither a title nor the headings. */
static bool read_above_rows(Planner *planner, const Split *line, size_t separator) {
    Guess *const guess = &planner->guesses[separator];
    const Fields *const fields = &line->by[separator];
    const bool first = planner->plan->skipped == 0;
    const bool on_trust = !has_no_number(line, separator);
    if (guess->has_headings || (!first && has_only_missing_values(fields, planner->skips.cols)) ||
        (on_trust && !is_numbered_headings(planner, fields) && !is_all_quoted(fields))) {
        return false;
    }
    guess->latest = *fields;
    guess->on_trust = on_trust;
    guess->has_headings = on_trust || (!first && fields->filled > 1);
    if (first && fields->filled > 1) {
        guess->first_width = fields->count;
    }
    return true;
}

static void note_first_line(Planner *planner, const Split *line) {
    const Span text = without_mark(line->whole);
    const Quote shown = quote(text.start, span_size(text));
    const bool is_text = has_no_number(line, BLANK_SEPARATOR);
    if (has_only_missing_values(&line->by[separator_after(line, 0)], planner->skips.cols)) {
        fault_at(add_remark(planner->plan, ITEM_WARNING), line->number, 1,
                 "skipping %s, which may be a row of missing values; if it is not, use "
                 "--skip-lines %" PRIu64,
                 shown.text, line->number);
    } else if (is_text) {
        fault_at(add_remark(planner->plan, ITEM_NOTE), line->number, 1, "skipping the title %s",
                 shown.text);
    }
    planner->unnoted_line = is_text ? 0 : line->number;
}

/* The refusal that stands whatever separator the rows turn out to have, if there is one. A line
 * with a delimiter has told which it has. */
static NonRow certain_refusal(const Planner *planner, const Split *line) {
    const bool delimited = separator_after(line, 0) < BLANK_SEPARATOR;
    NonRow refused = {0};
    for (size_t index = 0; index < SEPARATOR_COUNT; index++) {
        if (delimited && (index == BLANK_SEPARATOR || line->by[index].count < 2)) {
            continue;
        }
        refused = planner->guesses[index].refused;
        if (!refused.found) {
            break;
        }
    }
    return refused;
}

static void skip_line(Planner *planner, const Split *line, RowForm form) {
    const NonRow skipped = {true, line->index, form};
    for (size_t index = 0; index < SEPARATOR_COUNT; index++) {
        NonRow *const refused = &planner->guesses[index].refused;
        if (!refused->found && !read_above_rows(planner, line, index)) {
            *refused = skipped;
        }
    }
    const NonRow refused = planner->skips.lines_given ? skipped : certain_refusal(planner, line);
    if (refused.found) {
        refuse(planner, refused);
        return;
    }
    planner->latest = skipped;
    if (++planner->plan->skipped == 1) {
        note_first_line(planner, line);
    } else if (planner->plan->skipped == 2) {
        planner->second = skipped;
        planner->unnoted_line = line->number;
    }
}

/* ---- The first row ---- */

/* Quoted numbers are headings only over cells that are not quoted. */
static bool proves_headings(const Planner *planner, const Fields *headings, const Fields *row) {
    const bool cells_quoted = row->quoted > MAX(planner->skips.cols, (size_t)row->first_quoted);
    return lacks_corner(headings, row) ||
           (headings->leading_empty > 0 && headings->count == row->count &&
            (headings->counts_up || !cells_quoted));
}

/* The line above that cannot be skipped, now that the rows are known, if there is one. */
static NonRow refusal_above(const Planner *planner, const Guess *guess, const Fields *row) {
    if (planner->second.found && guess->first_width == row->count) {
        return planner->second; /* the first line was the headings */
    }
    if (guess->refused.found) {
        return guess->refused;
    }
    const bool proven = !guess->on_trust || proves_headings(planner, &guess->latest, row);
    return proven ? (NonRow){0} : planner->latest;
}

/* The warning takes the place of any note on the same line. */
static void warn_of_symbols(const Planner *planner, size_t index, uint64_t first_row,
                            RowForm form) {
    TablePlan *const plan = planner->plan;
    const uint64_t number = head_number(planner->head, index);
    const Span text = without_mark(head_text(planner->head, index));
    if (plan->remark_count > 0 && plan->remarks[0].fault.line == number) {
        plan->remark_count = 0;
    }
    Fault *const warning = add_remark(plan, ITEM_WARNING);
    fault_at(warning, number, 1,
             "skipping %s, which may be a row of numbers with signs or symbols; if it is not, use",
             quote(text.start, span_size(text)).text);
    append_skips(warning, skipping_lines(first_row - 1, form));
}

/* No line of data goes in silence: now that the rows are known, this looks again at the lines that
 * were skipped. Returns the first that is a damaged row, if there is one. */
static NonRow review_skipped(Planner *planner, const Split *row, RowForm form) {
    const Head *const head = planner->head;
    TablePlan *const plan = planner->plan;
    const size_t separator = separator_index(plan->separator);
    const Guess *const guess = &planner->guesses[separator];
    /* With its quotes ignored, R's heading "Year 2020" would look like a label and a cell. */
    const bool quotes_count = lacks_corner(&guess->latest, &row->by[separator]);
    size_t with_symbols = row->index;
    for (size_t index = 0; index < row->index; index++) {
        const Span text = head_text(head, index);
        const bool is_latest = index == planner->latest.index;
        if (head_number(head, index) <= planner->skips.lines || is_blank_or_comment(text) ||
            (is_latest && guess->on_trust)) {
            continue;
        }
        const Census kept = take_census(text, plan->separator, form.labels, IGNORE_QUOTES);
        if (kept.count == form.width && 2 * kept.numbers > kept.count &&
            !(is_latest && quotes_count)) {
            return (NonRow){true, index, form};
        }
        if (take_census(text, plan->separator, 0, HEED_QUOTES).marked > 0) {
            with_symbols = MIN(with_symbols, index);
        }
        plan->clues.unnamed = take_census(text, plan->separator, form.labels, HEED_QUOTES).unnamed;
    }
    if (with_symbols < row->index) {
        warn_of_symbols(planner, with_symbols, row->number, form);
    }
    return (NonRow){0};
}

static void start_rows(const Planner *planner, const Split *line, RowForm form) {
    TablePlan *const plan = planner->plan;
    plan->kind = PLAN_ROWS;
    plan->at = line->index;
    plan->form = form;
    plan->clues.skips_lines = plan->skipped > 0;
    if (planner->unnoted_line > 0) {
        fault_at(add_remark(plan, ITEM_NOTE), planner->unnoted_line, 1,
                 "skipping all above line %" PRIu64 ", as titles or headings", line->number);
    }
    if (form.labels > 0 && !planner->skips.cols_given) {
        fault_at(add_remark(plan, ITEM_NOTE), line->number, 1,
                 "dropping the first column, which holds the rows' labels");
    }
}

static void take_first_row(Planner *planner, const Split *line, RowForm form, const Lexer *lexer) {
    TablePlan *const plan = planner->plan;
    const size_t separator = separator_index(lexer->separator);
    const Guess *const guess = &planner->guesses[separator];
    const Fields *const row = &line->by[separator];
    form.width = lexer->count;
    plan->separator = (uint8_t)SEPARATORS[separator];
    NonRow refused = refusal_above(planner, guess, row);
    if (!refused.found) {
        refused = review_skipped(planner, line, form);
    }
    if (refused.found) {
        refuse(planner, refused);
        return;
    }
    const Fields *const headings = &guess->latest;
    plan->clues.has_titles = plan->skipped > (headings->count == row->count);
    if (guess->on_trust && headings->bare_numbers > 0) {
        plan->clues.numeric_headings = head_number(planner->head, planner->latest.index);
    }
    if (form.labels == 0 && headings->count == row->count &&
        is_full_after(headings, headings->leading_empty)) {
        plan->clues.corner = headings->leading_empty;
    }
    start_rows(planner, line, form);
    plan->may_be_headings = is_all_quoted(row) && form.labels == 0 && !guess->has_headings &&
                            !planner->skips.lines_given;
    for (size_t index = 0; index < SEPARATOR_COUNT; index++) {
        planner->guesses[index].latest = line->by[index];
    }
    planner->unnoted_line = line->number;
}

static void take_line(Planner *planner, const Split *line) {
    TablePlan *const plan = planner->plan;
    const RowForm form = form_of(planner, line);
    const Lexer lexer = read_row(line->whole, form);
    if (!found_row(lexer) && is_blank_or_comment(line->whole)) {
        return;
    }
    if (plan->may_be_headings) {
        plan->may_be_headings = false;
        if (form.labels > 0 && found_row(lexer)) {
            plan->separator = form.separator;
            start_rows(planner, line, form);
        }
        return;
    }
    /* Headings are recognised on the whole line, before any field is dropped. */
    const bool headings = form.labels > 0 && form.width == 0 && !planner->skips.lines_given &&
                          is_numbered_headings(planner, &line->by[separator_after(line, 0)]);
    plan->at = line->index;
    if (found_row(lexer) && !headings) {
        take_first_row(planner, line, form, &lexer);
    } else {
        skip_line(planner, line, form);
    }
}

/* Splitting a long row four ways costs more than scanning it, so plain tables are spared. */
static bool take_plain_row(const Planner *planner, size_t index) {
    TablePlan *const plan = planner->plan;
    const Span text = without_mark(head_text(planner->head, index));
    if (plan->kind != PLAN_NO_ROWS || plan->skipped > 0 || planner->skips.cols > 0 ||
        span_size(text) == 0 || !is_digit(*text.start)) {
        return false;
    }
    const Lexer lexer = read_row(text, UNLABELLED);
    if (found_row(lexer)) {
        plan->kind = PLAN_ROWS;
        plan->at = index;
        plan->form.width = lexer.count;
        plan->separator = (uint8_t)SEPARATORS[separator_index(lexer.separator)];
    }
    return found_row(lexer);
}

void append_skips(Fault *fault, Skips skips) {
    if (skips.lines_given) {
        fault_append(fault, " --skip-lines %" PRIu32, skips.lines);
    }
    if (skips.cols_given) {
        fault_append(fault, " --skip-cols %" PRIu32, skips.cols);
    }
}

void plan_table(const Head *head, Skips skips, bool whole, TablePlan *plan) {
    *plan = (TablePlan){.kind = PLAN_NO_ROWS, .form = UNLABELLED};
    Planner planner = {.head = head, .skips = skips, .plan = plan};
    for (size_t index = 0;
         index < head->count && (plan->kind == PLAN_NO_ROWS || plan->may_be_headings); index++) {
        if (head_number(head, index) > skips.lines && !take_plain_row(&planner, index)) {
            const Split line = split_line(head, index);
            take_line(&planner, &line);
        }
    }
    if (plan->kind == PLAN_NO_ROWS) {
        plan->at = head->count;
        if (whole && planner.guesses[BLANK_SEPARATOR].refused.found) {
            refuse(&planner, planner.guesses[BLANK_SEPARATOR].refused);
        }
    }
}
