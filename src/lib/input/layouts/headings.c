/* The tests by which a line is proved to be a table's headings, or is found to look like them. */
#include "lib/input/layouts/headings.h"

/* With commas as the separator, "Table 1" is a single field of text. So is "NA 9 9", but that looks
 * too much like a row with another separator. */
bool is_text(const SplitLine *line, size_t separator) {
    bool like_a_row = false;
    for (const Fields *fields = line->by; fields < line->by + SEPARATOR_COUNT; fields++) {
        like_a_row |= fields->bare_numbers >= 2 && fields->numbers + 1 >= fields->filled;
    }
    const Lexer lexer = lexer_start(line->text, TETRO_LAYOUT_BARE);
    return is_title(&lexer) || (line->by[separator].numbers == 0 && !like_a_row);
}

bool is_numbered_headings(const Fields *fields, uint32_t labels) {
    return (is_full_after(fields, 1) || is_full_after(fields, MAX(labels, 1))) &&
           (fields->counts_up || fields->bare_numbers == 0);
}

bool is_all_quoted(const Fields *fields) {
    return is_full_after(fields, 0) && fields->quoted == fields->filled;
}

bool is_written_by_r(const Fields *headings, const Fields *row) {
    return is_all_quoted(headings) && headings->count + 1 == row->count && row->first_quoted &&
           row->quoted == 1 && row->leading_empty == 0;
}

/* Quoted numbers count as headings only if the cells below them are not quoted. */
bool row_confirms_headings(const Fields *headings, const Fields *row, uint32_t labels) {
    const bool cells_quoted = row->quoted > MAX(labels, (size_t)row->first_quoted);
    return is_written_by_r(headings, row) ||
           (headings->leading_empty > 0 && headings->count == row->count &&
            (headings->counts_up || !cells_quoted));
}

/* One field between empty ones, as in ",Sales,", is as likely to be a title, and proves nothing. */
bool headings_prove_labels(const Fields *headings, const Fields *row) {
    return is_written_by_r(headings, row) ||
           (is_full_after(headings, 1) && headings->count == row->count &&
            (headings->filled > 1 || !headings->trailing_empty));
}

void sequence_add(Sequence *sequence, int64_t value) {
    if (sequence->length == 0) {
        *sequence = (Sequence){.first = value, .rises = true, .falls = true};
    }
    sequence->rises &= value == sequence->first + sequence->length;
    sequence->falls &= value == sequence->first - sequence->length;
    sequence->length++;
}

bool counts_up_from(Sequence sequence, int64_t first) {
    return sequence.length >= SHORTEST_PATTERN && sequence.rises && sequence.first == first;
}

/* Smaller numbers in sequence are too likely to be real cells. */
bool counts_like_years(Sequence years) {
    const int64_t least = years.rises ? years.first : years.first - (years.length - 1);
    return years.length >= SHORTEST_PATTERN && (years.rises || years.falls) && least >= 1000;
}

const char *likeness_to_headings(const FirstRow *row) {
    if (counts_up_from(row->cells, 0)) {
        return "counts up from 0";
    }
    if (row->alone_quoted) {
        return "alone is quoted";
    }
    if (row->lacks_label && row->others_have_labels) {
        return "has no label";
    }
    return counts_like_years(row->cells) ? "counts like years" : NULL;
}
