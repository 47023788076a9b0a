/* Finds a table's first row. The lines above it are copied ("held") until then, and each must be a
 * title or the headings. A line that may be a damaged row is an error. */
#include "lib/input/layouts/plan.h"

#include <inttypes.h>

/* ---- Held lines. Their positions count from 1. ---- */

typedef struct {
    size_t offset;
    size_t size;
    uint64_t number;
    RowForm form; /* the form that was tried when the line failed to read as a row */
} HeldLine;

static HeldLine *held_line(const TablePlan *plan, size_t position) {
    return (HeldLine *)plan->held_lines.data + position - 1;
}

static Span held_text(const TablePlan *plan, size_t position) {
    const HeldLine *const line = held_line(plan, position);
    const uint8_t *const start = (const uint8_t *)plan->held_text.data + line->offset;
    return (Span){start, start + line->size};
}

/* Copies the text, with a LF after it. Returns false, and stops the sink, if memory runs out. */
static bool hold(TablePlan *plan, Sink *sink, Span text, uint64_t number, RowForm form) {
    const size_t size = span_size(text);
    if (!buffer_reserve(&plan->held_lines, (plan->held_count + 1) * sizeof(HeldLine)) ||
        !buffer_reserve(&plan->held_text, plan->held_bytes + size + 1)) {
        sink->stopped = sink->items->out_of_memory = true;
        return false;
    }
    uint8_t *const copy = (uint8_t *)plan->held_text.data + plan->held_bytes;
    memcpy(copy, text.start, size);
    copy[size] = '\n';
    *held_line(plan, ++plan->held_count) = (HeldLine){plan->held_bytes, size, number, form};
    plan->held_bytes += size + 1;
    return true;
}

/* No real table has this many titles. The limits bound the memory used on a file of prose. */
static bool holds_too_much(const TablePlan *plan) {
    return plan->held_count > 100000 || plan->held_bytes > (size_t)24 << 20;
}

/* Reports why the text is not a row of this form, and stops the sink. */
static void refuse(Sink *sink, Span text, uint64_t number, RowForm form) {
    Lexer lexer = read_row(text, form);
    if (found_row(lexer)) {
        lexer = read_row(text, UNLABELLED);
    }
    Fault fault;
    if (lexer.fault == LEX_OK) {
        fault_at(&fault, number, 1, "the line has no cell after the %" PRIu32 " dropped",
                 form.labels);
    } else {
        lexer_explain(&lexer, number, &fault);
    }
    fault_append(&fault, SKIP_ADVICE);
    sink_give_up(sink, &fault);
}

static void refuse_held(const TablePlan *plan, Sink *sink, size_t position) {
    const HeldLine *const line = held_line(plan, position);
    refuse(sink, held_text(plan, position), line->number, line->form);
}

/* ---- Labels ---- */

/* Guesses a row's separator: normally the first of SEPARATORS that the line has. Another one must
 * leave at least two cells, so that "1;2,5" is not read as the label "1;2" and the cell 5. */
static size_t separator_after(const SplitLine *line, uint32_t labels) {
    size_t first = 0;
    while (first < BLANK_SEPARATOR && line->by[first].count < 2) {
        first++;
    }
    for (size_t index = first; index < SEPARATOR_COUNT; index++) {
        const Lexer lexer = read_row(line->text, labelled_form(labels, index));
        if (found_row(lexer) && (index == first || lexer.count > 1)) {
            return index;
        }
    }
    return first;
}

/* The form that the rows have if this line is the first of them. */
static RowForm form_of(const TablePlan *plan, const SplitLine *line) {
    const uint32_t labels = plan->skips.cols_given ? plan->skips.cols : 1;
    for (size_t index = 0; labels > 0 && index < SEPARATOR_COUNT; index++) {
        if (headings_prove_labels(&plan->readings[index].latest, &line->by[index])) {
            RowForm form = labelled_form(labels, index);
            form.width = line->by[index].count - labels;
            return form;
        }
    }
    return plan->skips.cols > 0 ? labelled_form(labels, separator_after(line, labels)) : UNLABELLED;
}

/* ---- Titles and headings ---- */

static bool has_only_missing_values(const Fields *fields, uint32_t labels) {
    return fields->missing > 0 && fields->missing + labels >= fields->filled;
}

/* Returns false if, with this separator, the line just held is neither a title nor the headings. */
static bool read_above_rows(TablePlan *plan, const SplitLine *line, size_t separator) {
    Reading *const reading = &plan->readings[separator];
    const Fields *const fields = &line->by[separator];
    const bool first = plan->held_count == 1;
    const bool has_numbers = !is_text(line, separator);
    if (reading->only_rows || (!first && has_only_missing_values(fields, plan->skips.cols)) ||
        (has_numbers && !is_numbered_headings(fields, plan->skips.cols) &&
         !is_all_quoted(fields))) {
        return false;
    }
    reading->latest = *fields;
    reading->unconfirmed = has_numbers;
    reading->only_rows = has_numbers || (!first && fields->filled > 1);
    if (first && fields->filled > 1) {
        reading->first_width = fields->count;
    }
    return true;
}

/* Skips the line just held as a title or headings. If no possible separator lets all the held lines
 * be titles or headings, it reports the error now, without waiting for a row. */
static void skip_line(TablePlan *plan, Sink *sink, const SplitLine *line, uint64_t number) {
    const size_t own_separator = separator_after(line, 0);
    bool makes_sense = false;
    size_t bad_line = 0;
    for (size_t index = 0; index < SEPARATOR_COUNT; index++) {
        Reading *const reading = &plan->readings[index];
        if (reading->bad_line == 0 && !read_above_rows(plan, line, index)) {
            reading->bad_line = plan->held_count;
        }
        /* If the line has a delimiter, the table's separator must be one of those in the line. */
        if (own_separator == BLANK_SEPARATOR ||
            (index != BLANK_SEPARATOR && line->by[index].count > 1)) {
            bad_line = reading->bad_line;
            makes_sense |= bad_line == 0;
        }
    }
    if (!makes_sense) {
        refuse_held(plan, sink, bad_line);
    } else if (has_only_missing_values(&line->by[own_separator], plan->skips.cols) &&
               plan->held_count == 1) {
        fault_at(&plan->skipped_row, number, 1, "%s may be a row of missing values",
                 quote_line(line->text).text);
    }
}

/* Judges the held lines again, now that the rows' separator and width are known. Returns the first
 * that is a damaged row, or 0. */
static size_t review_held_lines(TablePlan *plan, const Reading *reading, const Fields *row) {
    const RowForm form = plan->form;
    if (plan->held_count > 1 && reading->first_width == row->count) {
        return 2; /* the first line was the headings, so the second had to be a row */
    }
    if (reading->bad_line > 0) {
        return reading->bad_line;
    }
    if (reading->unconfirmed && !row_confirms_headings(&reading->latest, row, plan->skips.cols)) {
        return plan->held_count;
    }
    for (size_t position = 1; position + reading->unconfirmed <= plan->held_count; position++) {
        const Span text = held_text(plan, position);
        /* A line as wide as a row, and mostly numbers, is a damaged row. Quotes are ignored in case
         * one is stray. R's headings are exempt, or "Year 2020" would count as a label and a
         * cell. */
        const NumberCounts kept = count_numbers(text, form.separator, form.labels, IGNORE_QUOTES);
        if (kept.fields == form.width && 2 * kept.plain > kept.fields &&
            !(position == plan->held_count && is_written_by_r(&reading->latest, row))) {
            held_line(plan, position)->form = form;
            return position;
        }
        if (plan->skipped_row.line == 0 &&
            count_numbers(text, form.separator, 0, HEED_QUOTES).with_symbols > 0) {
            fault_at(&plan->skipped_row, held_line(plan, position)->number, 1,
                     "%s may be a row of numbers with symbols", quote_line(text).text);
        }
        plan->unnamed_headings = count_unnamed(text, form.separator, form.labels);
    }
    return 0;
}

/* ---- The first row ---- */

static void set_first_row(TablePlan *plan, uint64_t number, RowForm form, const Lexer *row) {
    plan->stage = PLAN_DONE;
    plan->above = plan->held_count;
    plan->first_row = number;
    plan->form = labelled_form(form.labels, separator_index(row->separator));
    plan->form.width = row->count;
    if (plan->above > 0) {
        const size_t count = split_fields(held_text(plan, plan->above), plan->form.separator).count;
        plan->has_headings = count == row->count || count == row->count + form.labels;
    }
}

static void check_first_row(TablePlan *plan, Sink *sink, const SplitLine *line) {
    const size_t separator = separator_index(plan->form.separator);
    const Reading *const reading = &plan->readings[separator];
    const Fields *const headings = &reading->latest;
    const Fields *const row = &line->by[separator];
    const size_t bad_line = review_held_lines(plan, reading, row);
    if (bad_line > 0) {
        refuse_held(plan, sink, bad_line);
        return;
    }
    if (reading->unconfirmed && headings->bare_numbers > 0) {
        plan->numbered_line = held_line(plan, plan->held_count)->number;
    }
    if (plan->form.labels > 0) {
        return;
    }
    if (headings->count == row->count && is_full_after(headings, headings->leading_empty)) {
        plan->empty_headings = headings->leading_empty;
    }
    if (is_all_quoted(row) && !reading->only_rows &&
        hold(plan, sink, line->text, plan->first_row, UNLABELLED)) {
        plan->stage = PLAN_AFTER_QUOTED_ROW;
        for (size_t index = 0; index < SEPARATOR_COUNT; index++) {
            plan->readings[index].latest = line->by[index];
        }
    }
}

/* ---- Any line ---- */

/* The fast path for a first row of plain numbers. It avoids splitting the line at each of the four
 * separators, which costs more than scanning it. Returns false if the line must be split. */
static bool take_plain_row(TablePlan *plan, Sink *sink, Span text, uint64_t number) {
    const Span cells = without_mark(text);
    if ((plan->held_count > 0 && !plan->skips.lines_given) || plan->skips.cols > 0 ||
        span_size(cells) == 0 || !is_digit(*cells.start)) {
        return false;
    }
    const Lexer lexer = read_row(text, UNLABELLED);
    if (found_row(lexer)) {
        set_first_row(plan, number, UNLABELLED, &lexer);
    } else if (lexer.fault == LEX_TOO_MANY) {
        refuse(sink, text, number, UNLABELLED);
    }
    return found_row(lexer) || sink->stopped;
}

/* Blank lines under a quoted row are held too, so that the lines after them keep their numbers. */
static void pass_blank_line(TablePlan *plan, Sink *sink, Span text, uint64_t number) {
    if (plan->stage == PLAN_AFTER_QUOTED_ROW && holds_too_much(plan)) {
        plan->stage = PLAN_DONE;
    } else if (plan->stage == PLAN_AFTER_QUOTED_ROW) {
        hold(plan, sink, text, number, UNLABELLED);
    }
}

static void take_split_line(TablePlan *plan, Sink *sink, const SplitLine *line, uint64_t number) {
    const Skips skips = plan->skips;
    const RowForm form = form_of(plan, line);
    const Lexer lexer = read_row(line->text, form);
    /* Headings are recognised on the whole line, before --skip-cols drops any field. */
    const bool is_headings = form.labels > 0 && form.width == 0 && !skips.lines_given &&
                             is_numbered_headings(&line->by[separator_after(line, 0)], skips.cols);
    if (!found_row(lexer) && is_blank_or_comment(line->text)) {
        pass_blank_line(plan, sink, line->text, number);
    } else if (plan->stage == PLAN_AFTER_QUOTED_ROW) {
        plan->stage = PLAN_DONE;
        if (form.labels > 0 && found_row(lexer)) {
            plan->held_count = plan->above + 1; /* the quoted row is the headings */
            set_first_row(plan, number, form, &lexer);
        }
    } else if (found_row(lexer) && !is_headings) {
        set_first_row(plan, number, form, &lexer);
        if (!skips.lines_given) {
            check_first_row(plan, sink, line);
        }
    } else if (skips.lines_given || lexer.fault == LEX_TOO_MANY || holds_too_much(plan)) {
        refuse(sink, line->text, number, form);
    } else if (hold(plan, sink, line->text, number, form)) {
        skip_line(plan, sink, line, number);
    }
}

void plan_line(TablePlan *plan, Sink *sink, Span text, uint64_t number) {
    const bool is_blank = is_blank_or_comment(text);
    if (number <= plan->skips.lines) {
        /* Keep the last line that --skip-lines drops, to see later whether it was headings. */
        if (!is_blank) {
            plan->held_count = plan->held_bytes = 0;
            hold(plan, sink, text, number, UNLABELLED);
        }
    } else if (is_blank && !memchr(text.start, '#', span_size(text))) {
        pass_blank_line(plan, sink, text, number);
    } else if (!take_plain_row(plan, sink, text, number)) {
        SplitLine line = {.text = text};
        for (size_t index = 0; index < SEPARATOR_COUNT; index++) {
            line.by[index] = split_fields(text, (uint8_t)SEPARATORS[index]);
        }
        take_split_line(plan, sink, &line, number);
    }
}

void plan_finish(TablePlan *plan, Sink *sink) {
    if (plan->stage == PLAN_AFTER_QUOTED_ROW) {
        plan->stage = PLAN_DONE;
    } else if (plan->readings[BLANK_SEPARATOR].bad_line > 0) {
        refuse_held(plan, sink, plan->readings[BLANK_SEPARATOR].bad_line);
    }
}

Span plan_rows(TablePlan *plan, Sink *sink, Span rest) {
    Fault note;
    if (plan->above > 0 && !plan->skips.lines_given) {
        fault_at(&note, held_line(plan, 1)->number, 1, "skipping the title %s",
                 quote_line(held_text(plan, 1)).text);
        if (plan->above > 1) {
            fault_append(&note, ", and all else above line %" PRIu64, plan->first_row);
        }
        sink_remark(sink, TETRO_EVENT_NOTE, &note);
    }
    if (plan->form.labels > 0 && !plan->skips.cols_given) {
        fault_at(&note, plan->first_row, 1,
                 "dropping the first column, which holds the rows' labels");
        sink_remark(sink, TETRO_EVENT_NOTE, &note);
    }
    if (plan->held_count == plan->above || !hold(plan, sink, rest, 0, UNLABELLED)) {
        return rest;
    }
    return (Span){held_text(plan, plan->above + 1).start, held_text(plan, plan->held_count).end};
}
