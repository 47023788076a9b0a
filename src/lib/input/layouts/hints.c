#include "lib/input/layouts/hints.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_LABELS = 4 };

/* ---- For a table ---- */

/* The fields that would have to go for the line to be a row, or 0. */
static uint32_t count_labels(Span line) {
    for (uint32_t labels = 1; labels <= MOST_LABELS; labels++) {
        const size_t separator = likely_separator(line, labels);
        const Lexer lexer = read_row(line, labelled_form(labels, separator));
        if (found_row(lexer)) {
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
void suggest_skips(const Head *head, Skips skips, const Plan *plan, Fault *fault) {
    const Span line = without_mark(head_text(head, plan->refused_at));
    const size_t separator = likely_separator(line, 0);
    const Fields fields = split_fields(line, (uint8_t)SEPARATORS[separator]);
    if (plan->form.width > 0 || fields.first_missing || starts_like_nested_list(line) ||
        (!fields.first_quoted && starts_like_number(line) && !starts_like_date(line))) {
        return;
    }
    size_t above = plan->refused_at;
    while (above > 0 && holds_no_cell(lexer_start(head_text(head, above - 1), TETRO_LAYOUT_BARE))) {
        above--;
    }
    uint32_t labels = skips.cols_given ? 0 : count_labels(line);
    if (labels > 0 && above > 0) {
        const Fields headings =
            split_fields(without_mark(head_text(head, above - 1)), (uint8_t)SEPARATORS[separator]);
        labels =
            headings.count == fields.count ? MAX((uint32_t)headings.leading_empty, labels) : labels;
    }
    if (fields.leading_empty > 0) {
        fault_append(fault,
                     "; if these are headings over labels, use --skip-lines %" PRIu64
                     " --skip-cols %zu",
                     fault->line, fields.leading_empty);
        return;
    }
    if (labels > 0) {
        fault_append(fault, "; if each row starts with a label, use --skip-cols %" PRIu32, labels);
    }
    if (labels == 0 || above == 0) {
        fault_append(fault, "; if the rows start below this line, use --skip-lines %" PRIu64,
                     fault->line);
    }
}

static Span line_numbered(const Head *head, uint64_t number) {
    return head_text(head, head->count - 1 - (size_t)(head_number(head, head->count - 1) - number));
}

void suggest_for_second_row(const Head *head, uint64_t first_line, Fault *fault) {
    const Span line = line_numbered(head, fault->line);
    int32_t sides[2] = {0};
    Lexer first = lexer_for_row(line_numbered(head, first_line), UNLABELLED);
    const size_t cols = read_row(line_numbered(head, first_line), UNLABELLED).count;
    lexer_cells(&first, sides, 2);
    const Lexer second = read_row(line, UNLABELLED);
    if (cols == 2 && found_row(second) && (int64_t)second.count == sides[1] &&
        shape_is_valid(sides[0], sides[1])) {
        fault_append(fault, "; if the first line is a header, use --layout rows");
        return;
    }
    /* Numbers are taken for labels only if they could start an index. */
    Lexer numbers = lexer_for_row(line, UNLABELLED);
    bool counts = false;
    for (int64_t value = 0; lexer_next(&numbers, &value);) {
        counts |= numbers.count == 1 && (uint64_t)value <= 1;
    }
    for (size_t index = 0; index < SEPARATOR_COUNT && (counts || numbers.fault != LEX_OK);
         index++) {
        const size_t labels = split_fields(line, (uint8_t)SEPARATORS[index]).count - cols;
        const Lexer lexer = read_row(line, labelled_form((uint32_t)labels, index));
        if (labels - 1 < MOST_LABELS && found_row(lexer) && lexer.count == cols) {
            fault_append(fault,
                         "; if the first line holds headings over labels, use --skip-lines %" PRIu64
                         " --skip-cols %zu",
                         first_line, labels);
            return;
        }
    }
}

/* ---- For the rows layout ---- */

bool is_octave_comment(Span line) {
    static const char start[] = "# ndims:";
    return span_size(line) >= strlen(start) && memcmp(line.start, start, strlen(start)) == 0;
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

/* Whether each line from `first` on is a row of this form. */
static bool has_only_rows(const Head *head, size_t first, RowForm form) {
    for (size_t index = first; index < head->count; index++) {
        const Lexer lexer = read_row(head_text(head, index), form);
        if (lexer.fault != LEX_OK || lexer.count != form.width) {
            return false;
        }
    }
    return true;
}

static void suggest_bare(const Head *head, Fault *fault) {
    Plan plan;
    plan_table(head, (Skips){0}, false, &plan);
    if ((plan.kind == PLAN_ROWS && has_only_rows(head, plan.at, plan.form)) ||
        (plan.kind == PLAN_NO_ROWS && fault->line > 0 && plan.skipped > 0)) {
        fault_append(fault, "; if the file is one grid with no header, use --layout bare");
        return;
    }
    size_t first = 0;
    size_t width = 0;
    bool fits = true;
    for (size_t index = 0; index < head->count; index++) {
        Lexer lexer = lexer_start(head_text(head, index), TETRO_LAYOUT_ROWS);
        for (int64_t value = 0; lexer_next(&lexer, &value);) {
        }
        const size_t count = lexer.fault == LEX_OK ? lexer.count : 0;
        first += width == 0;
        width = width ? width : count;
        fits &= count == width;
    }
    if (first > 1 && width > 2 && fits) {
        fault_append(
            fault,
            "; if the rest is one grid with no header, use --layout bare --skip-lines %" PRIu64,
            head_number(head, first - 2));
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
        if (reads_as_tokens(head)) {
            fault_append(fault, "; if line breaks mean nothing, use --layout tokens");
        }
    }
}
