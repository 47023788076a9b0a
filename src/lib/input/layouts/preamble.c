#include "lib/input/layouts/preamble.h"

#include "lib/core/text.h"

#include <inttypes.h>

/* A line, split at each separator in turn. */
typedef struct {
    Span whole;
    Span text; /* without a byte-order mark */
    uint64_t number;
    Fields by[SEPARATOR_COUNT];
} Split;

static RowForm labelled_form(uint32_t labels, size_t separator) {
    return (RowForm){TETRO_LAYOUT_BARE, labels, (uint8_t)SEPARATORS[separator], 0};
}

static Lexer read_row(const Split *line, RowForm form) {
    Lexer lexer = lexer_for_row(line->whole, form);
    lexer_cells(&lexer, NULL, TETRO_MAX_COLS);
    return lexer;
}

static bool is_row(const Lexer *lexer) {
    return lexer->fault == LEX_OK && lexer->count > 0;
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
static size_t proven_separator(const Preamble *preamble, const Split *line) {
    size_t index = 0;
    for (; index < SEPARATOR_COUNT; index++) {
        const Fields *const headings = &preamble->readings[index].latest;
        if (has_corner(headings, &line->by[index]) || lacks_corner(headings, &line->by[index])) {
            break;
        }
    }
    return index;
}

/* With no headings to go by, it is the first separator that the line has. A later one must leave
 * two cells or more, since "1;2,5" is no label and a 5. */
static size_t likely_separator(const Split *line, uint32_t labels) {
    size_t first = 0;
    while (first < BLANK_SEPARATOR && line->by[first].count < 2) {
        first++;
    }
    for (size_t index = first; index < SEPARATOR_COUNT; index++) {
        const Lexer lexer = read_row(line, labelled_form(labels, index));
        if (is_row(&lexer) && (index == first || lexer.count > 1)) {
            return index;
        }
    }
    return first;
}

/* How the line would be spelt if it were the first row. */
static RowForm form_of(const Preamble *preamble, const Split *line) {
    const uint32_t labels = preamble->skips.cols_given ? preamble->skips.cols : 1;
    const size_t proven = proven_separator(preamble, line);
    if (labels > 0 && proven < SEPARATOR_COUNT) {
        RowForm form = labelled_form(labels, proven);
        form.width = line->by[proven].count - labels;
        return form;
    }
    if (labels > 0 && preamble->skips.cols_given) {
        return labelled_form(labels, likely_separator(line, labels));
    }
    return (RowForm){.layout = TETRO_LAYOUT_BARE};
}

/* ---- Why a line is no row ---- */

/* The fields that would have to go for the line to be a row, or 0. */
static uint32_t count_labels(const Split *line) {
    enum { MOST_LABELS = 4 };
    for (uint32_t labels = 1; labels <= MOST_LABELS; labels++) {
        const size_t separator = likely_separator(line, labels);
        const Lexer lexer = read_row(line, labelled_form(labels, separator));
        if (is_row(&lexer)) {
            /* "ncols 5" is more likely a setting than a labelled row. */
            return lexer.count > 1 || separator != BLANK_SEPARATOR ? labels : 0;
        }
    }
    return 0;
}

static bool starts_like_date(Span text) {
    const uint8_t *at = text.start;
    while (at < text.end && is_digit(*at)) {
        at++;
    }
    return text.end - at > 1 && (*at == '-' || *at == '/' || *at == ':') && is_digit(at[1]);
}

/* A row with a bad cell gets no hint, since either flag would drop data. */
static void suggest_skips(const Preamble *preamble, const Split *line, Fault *fault) {
    const size_t separator = likely_separator(line, 0);
    const Fields *const fields = &line->by[separator];
    const Fields *const headings = &preamble->readings[separator].latest;
    if (fields->first_missing || starts_like_nested_list(line->text) ||
        (!fields->first_quoted && starts_like_number(line->text) &&
         !starts_like_date(line->text))) {
        return;
    }
    uint32_t labels = preamble->skips.cols_given ? 0 : count_labels(line);
    if (labels > 0 && headings->count == fields->count && headings->leading_empty > labels) {
        labels = (uint32_t)headings->leading_empty;
    }
    if (fields->leading_empty > 0) {
        fault_append(fault,
                     "; if these are headings over labels, use --skip-lines %" PRIu64
                     " --skip-cols %zu",
                     line->number, fields->leading_empty);
        return;
    }
    if (labels > 0) {
        fault_append(fault, "; if each row starts with a label, use --skip-cols %" PRIu32, labels);
    }
    if (labels == 0 || preamble->skipped == 0) {
        fault_append(fault, "; if the rows start below this line, use --skip-lines %" PRIu64,
                     line->number);
    }
}

static void explain(const Preamble *preamble, const Split *line, RowForm form, Fault *fault) {
    Lexer lexer = read_row(line, form);
    if (is_row(&lexer)) {
        lexer = read_row(line, (RowForm){.layout = TETRO_LAYOUT_BARE});
    }
    if (lexer.fault == LEX_OK) {
        fault_at(fault, line->number, 1, "the line has no cell after the %" PRIu32 " dropped",
                 form.labels);
    } else {
        lexer_explain(&lexer, line->number, fault);
    }
    if (form.width == 0) {
        suggest_skips(preamble, line, fault);
    }
}

/* ---- Titles and headings ---- */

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

static bool is_numbered_headings(const Preamble *preamble, const Fields *fields) {
    return (is_full_after(fields, 1) || is_full_after(fields, MAX(preamble->skips.cols, 1))) &&
           (fields->counts_up || fields->bare_numbers == 0);
}

/* Returns false if, with this separator, the line is neither a title nor the headings. */
static bool read_above_rows(Preamble *preamble, const Split *line, size_t separator) {
    Reading *const reading = &preamble->readings[separator];
    const Fields *const fields = &line->by[separator];
    const bool first = preamble->skipped == 0;
    const bool on_trust = !has_no_number(line, separator);
    if (reading->has_headings ||
        (!first && has_only_missing_values(fields, preamble->skips.cols)) ||
        (on_trust && !is_numbered_headings(preamble, fields) && !is_all_quoted(fields))) {
        return false;
    }
    reading->latest = *fields;
    reading->on_trust = on_trust;
    reading->has_headings = on_trust || (!first && fields->filled > 1);
    if (first && fields->filled > 1) {
        reading->first_width = fields->count;
    }
    return true;
}

static void tell(Items *items, ItemKind kind, const Fault *note) {
    if (items) {
        items_add_fault(items, kind, note->line, note);
    }
}

static void note_first_line(const Preamble *preamble, const Split *line, Items *items) {
    const Quote shown = quote(line->text.start, span_size(line->text));
    Fault note;
    if (has_only_missing_values(&line->by[likely_separator(line, 0)], preamble->skips.cols)) {
        fault_at(&note, line->number, 1,
                 "skipping %s, which may be a row of missing values; if it is not, use "
                 "--skip-lines %" PRIu64,
                 shown.text, line->number);
        tell(items, ITEM_WARNING, &note);
    } else if (has_no_number(line, BLANK_SEPARATOR)) {
        fault_at(&note, line->number, 1, "skipping the title %s", shown.text);
        tell(items, ITEM_NOTE, &note);
    }
}

/* The refusal that stands whatever separator the rows turn out to have, or null. A line with a
 * delimiter has told which it has. */
static const Fault *certain_refusal(const Preamble *preamble, const Split *line) {
    const bool delimited = likely_separator(line, 0) < BLANK_SEPARATOR;
    const Fault *refusal = NULL;
    for (size_t index = 0; index < SEPARATOR_COUNT; index++) {
        if (delimited && (index == BLANK_SEPARATOR || line->by[index].count < 2)) {
            continue;
        }
        refusal = &preamble->readings[index].refusal;
        if (refusal->status == TETRO_OK) {
            return NULL;
        }
    }
    return refusal;
}

static LineRole skip_line(Preamble *preamble, const Split *line, RowForm form, Items *items,
                          Fault *fault) {
    explain(preamble, line, form, fault);
    if (preamble->skips.lines_given) {
        return LINE_REFUSED;
    }
    for (size_t index = 0; index < SEPARATOR_COUNT; index++) {
        Fault *const refusal = &preamble->readings[index].refusal;
        if (refusal->status == TETRO_OK && !read_above_rows(preamble, line, index)) {
            *refusal = *fault;
        }
    }
    const Fault *const refusal = certain_refusal(preamble, line);
    if (refusal) {
        *fault = *refusal;
        return LINE_REFUSED;
    }
    if (preamble->skipped++ == 0) {
        note_first_line(preamble, line, items);
        /* Until a second comes, this says only whether the first has had its note. */
        preamble->second_fault.line = has_no_number(line, BLANK_SEPARATOR) ? 0 : line->number;
    } else if (preamble->skipped == 2) {
        preamble->second_fault = *fault;
    }
    preamble->latest_fault = *fault;
    return LINE_SKIPPED;
}

/* ---- The first row ---- */

/* Quoted numbers are headings only over cells that are not quoted. */
static bool proves_headings(const Preamble *preamble, const Fields *headings, const Fields *row) {
    const bool cells_quoted = row->quoted > MAX(preamble->skips.cols, (size_t)row->first_quoted);
    return lacks_corner(headings, row) ||
           (headings->leading_empty > 0 && headings->count == row->count &&
            (headings->counts_up || !cells_quoted));
}

/* Why the lines above cannot all be skipped, now that the rows are known; or null. */
static const Fault *refusal_above(const Preamble *preamble, const Reading *reading,
                                  const Fields *row) {
    if (preamble->skipped > 1 && reading->first_width == row->count) {
        return &preamble->second_fault; /* the first line was the headings */
    }
    if (reading->refusal.status != TETRO_OK) {
        return &reading->refusal;
    }
    const bool proven = !reading->on_trust || proves_headings(preamble, &reading->latest, row);
    return proven ? NULL : &preamble->latest_fault;
}

static void note_dropped(const Preamble *preamble, uint64_t first_row, Items *items) {
    Fault note;
    if (preamble->second_fault.line > 0) {
        fault_at(&note, preamble->second_fault.line, 1,
                 "skipping all above line %" PRIu64 ", as titles or headings", first_row);
        tell(items, ITEM_NOTE, &note);
    }
    if (preamble->form.labels > 0 && !preamble->skips.cols_given) {
        fault_at(&note, first_row, 1, "dropping the first column, which holds the rows' labels");
        tell(items, ITEM_NOTE, &note);
    }
}

static LineRole take_first_row(Preamble *preamble, const Split *line, RowForm form,
                               const Lexer *lexer, Items *items, Fault *fault) {
    size_t separator = 0;
    while (separator < BLANK_SEPARATOR && (uint8_t)SEPARATORS[separator] != lexer->separator) {
        separator++;
    }
    Reading *const reading = &preamble->readings[separator];
    const Fields *const row = &line->by[separator];
    const Fault *const refusal = refusal_above(preamble, reading, row);
    if (refusal) {
        *fault = *refusal;
        return LINE_REFUSED;
    }
    const Fields headings = reading->latest;
    if (form.labels == 0 && headings.count == row->count &&
        is_full_after(&headings, headings.leading_empty)) {
        preamble->corner = headings.leading_empty;
    }
    preamble->form = form;
    preamble->form.width = lexer->count;
    note_dropped(preamble, line->number, items);

    const bool may_be_headings = is_all_quoted(row) && form.labels == 0 && !reading->has_headings &&
                                 !preamble->skips.lines_given;
    preamble->stage = may_be_headings ? AFTER_QUOTED_ROW : AMONG_ROWS;
    for (size_t index = 0; may_be_headings && index < SEPARATOR_COUNT; index++) {
        preamble->readings[index].latest = line->by[index];
        preamble->second_fault.line = line->number;
    }
    return LINE_IS_FIRST_ROW;
}

LineRole preamble_take_line(Preamble *preamble, Span whole, uint64_t number, Items *items,
                            Fault *fault) {
    if (number <= preamble->skips.lines) {
        return LINE_SKIPPED;
    }
    const Lexer fresh = lexer_start(whole, TETRO_LAYOUT_BARE);
    Split line = {.whole = whole, .text = {fresh.at, fresh.end}, .number = number};
    /* Splitting a long row four ways costs more than scanning it, so plain tables are spared. */
    if (preamble->stage == ABOVE_ROWS && preamble->skipped == 0 && preamble->skips.cols == 0 &&
        fresh.at < fresh.end && is_digit(*fresh.at)) {
        const Lexer lexer = read_row(&line, (RowForm){.layout = TETRO_LAYOUT_BARE});
        if (is_row(&lexer)) {
            preamble->form = (RowForm){.layout = TETRO_LAYOUT_BARE, .width = lexer.count};
            preamble->stage = AMONG_ROWS;
            return LINE_IS_FIRST_ROW;
        }
    }
    for (size_t index = 0; index < SEPARATOR_COUNT; index++) {
        line.by[index] = split_fields(line.text, (uint8_t)SEPARATORS[index]);
    }
    const RowForm form = form_of(preamble, &line);
    const Lexer lexer = read_row(&line, form);
    if (!is_row(&lexer) && holds_no_cell(fresh)) {
        return LINE_SKIPPED;
    }
    if (preamble->stage == AFTER_QUOTED_ROW) {
        preamble->stage = AMONG_ROWS;
        if (form.labels == 0 || !is_row(&lexer)) {
            return LINE_IS_SECOND_ROW;
        }
        preamble->form = form;
        note_dropped(preamble, number, items);
        return LINE_IS_FIRST_ROW;
    }
    /* Headings are recognised on the whole line, before any field is dropped. */
    const bool headings = form.labels > 0 && form.width == 0 && !preamble->skips.lines_given &&
                          is_numbered_headings(preamble, &line.by[likely_separator(&line, 0)]);
    return is_row(&lexer) && !headings ? take_first_row(preamble, &line, form, &lexer, items, fault)
                                       : skip_line(preamble, &line, form, items, fault);
}

const Fault *preamble_refusal(const Preamble *preamble) {
    const Fault *const refusal = &preamble->readings[BLANK_SEPARATOR].refusal;
    return refusal->status == TETRO_OK ? NULL : refusal;
}
