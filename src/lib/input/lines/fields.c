#include "lib/input/lines/fields.h"

#include "lib/core/text.h"

#include <string.h>

/* A no-break space is C2 A0 in UTF-8. */
static const uint8_t *skip_spaces(const uint8_t *at, const uint8_t *end) {
    while (at < end && (*at == ' ' || (*at == 0xC2 && end - at > 1 && at[1] == 0xA0))) {
        at += *at == ' ' ? 1 : 2;
    }
    return at;
}

/* Inside quotes, CSV doubles a quote, and R's write.table puts a backslash before it. */
static const uint8_t *skip_quoted(const uint8_t *at, const uint8_t *end) {
    for (at++; at < end; at++) {
        if (*at != '"') {
            continue;
        }
        if (at[-1] == '\\' && memchr(at + 1, '"', (size_t)(end - at - 1))) {
            continue;
        }
        if (++at == end || *at != '"') {
            return at;
        }
    }
    return end;
}

/* Takes the field that starts `rest`, and the separator after it. */
ALWAYS_INLINE Span take_field(Span *rest, uint8_t separator) {
    const uint8_t *const end = rest->end;
    const uint8_t *const start = skip_spaces(rest->start, end);
    const uint8_t *at = start < end && *start == '"' ? skip_quoted(start, end) : start;
    while (at < end && *at != separator && (separator != ' ' || skip_spaces(at, end) == at)) {
        at++;
    }
    rest->start = at + (at < end && separator != ' ');
    return (Span){start, at};
}

const uint8_t *skip_fields(Span line, uint8_t separator, size_t count) {
    for (; count > 0 && line.start < line.end; count--) {
        take_field(&line, separator);
    }
    return line.start;
}

static bool marks_missing_value(Span field) {
    static const char *const marks[] = {"na",  "n/a", "#n/a", "<na>", "nan", "-nan", "null", "none",
                                        "\\n", "inf", "-inf", "-",    "--",  "?",    "."};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (spells_in_any_case(field, marks[i])) {
            return true;
        }
    }
    /* A spreadsheet's errors, such as #DIV/0! and #NAME?. */
    return field.start[0] == '#' && (field.end[-1] == '!' || field.end[-1] == '?');
}

static void count_filled(Fields *fields, Span field, bool quoted) {
    char index[INTEGER_TEXT_MAX + 1];
    *format_integer(index, (int64_t)fields->filled) = '\0';
    const bool number = starts_like_number(field);
    const bool missing = marks_missing_value(field);
    if (fields->filled++ == 0) {
        fields->leading_empty = fields->count - 1;
        fields->first_quoted = quoted;
        fields->first_missing = missing;
        fields->counts_up = true;
    }
    fields->counts_up &= spells_in_any_case(field, index);
    fields->quoted += quoted;
    fields->numbers += number;
    fields->bare_numbers += number && !quoted;
    fields->missing += missing;
}

Fields split_fields(Span line, uint8_t separator) {
    Fields fields = {0};
    for (size_t position = 1; line.start < line.end; position++) {
        Span field = take_field(&line, separator);
        while (field.end > field.start && field.end[-1] == ' ') {
            field.end--;
        }
        const bool quoted = span_size(field) >= 2 && *field.start == '"' && field.end[-1] == '"';
        field = (Span){field.start + quoted, field.end - quoted};
        if (span_size(field) > 0) {
            fields.count = position;
            count_filled(&fields, field, quoted);
        }
        fields.trailing_empty = span_size(field) == 0 || line.end[-1] == separator;
    }
    return fields;
}

Lexer lexer_for_row(Span line, RowForm form) {
    const Lexer whole = lexer_start(line, form.layout);
    if (form.labels == 0) {
        return whole;
    }
    Lexer labelled = whole;
    labelled.at = skip_fields((Span){whole.at, whole.end}, form.separator, form.labels);
    labelled.mark = labelled.at;
    labelled.separator = form.separator;
    labelled.after_label = true;
    if (!holds_no_cell(whole)) {
        return labelled;
    }
    Lexer trial = labelled;
    lexer_cells(&trial, NULL, TETRO_MAX_COLS);
    return found_row(trial) && trial.count == form.width ? labelled : whole;
}

Lexer read_row(Span line, RowForm form) {
    Lexer lexer = lexer_for_row(line, form);
    lexer_cells(&lexer, NULL, TETRO_MAX_COLS);
    return lexer;
}
