/* Splits a table's line into fields of any text, and counts the kinds of field that it has. */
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

/* Returns the first field of `rest`, and moves `rest` past that field and its separator. */
ALWAYS_INLINE Span take_field(Span *rest, uint8_t separator, Quoting quoting) {
    const uint8_t *const end = rest->end;
    const uint8_t *const start = skip_spaces(rest->start, end);
    const bool quoted = quoting == HEED_QUOTES && start < end && *start == '"';
    const uint8_t *at = quoted ? skip_quoted(start, end) : start;
    while (at < end && *at != separator && (separator != ' ' || skip_spaces(at, end) == at)) {
        at++;
    }
    rest->start = at + (at < end && separator != ' ');
    return (Span){start, at};
}

const uint8_t *skip_fields(Span line, uint8_t separator, size_t count) {
    for (; count > 0 && line.start < line.end; count--) {
        take_field(&line, separator, HEED_QUOTES);
    }
    return line.start;
}

bool has_several_fields(Span line) {
    for (const char *separator = SEPARATORS; *separator; separator++) {
        const uint8_t *const second = skip_fields(without_mark(line), (uint8_t)*separator, 1);
        if (!is_blank_or_comment((Span){second, line.end})) {
            return true;
        }
    }
    return false;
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

static bool spells_index(Span field, size_t index) {
    char text[INTEGER_TEXT_MAX + 1];
    *format_integer(text, (int64_t)index) = '\0';
    return spells_in_any_case(field, text);
}

static void count_filled(Fields *fields, Span field, bool quoted) {
    const bool number = starts_like_number(field);
    if (fields->filled == 0) {
        fields->leading_empty = fields->count - 1;
        fields->first_quoted = quoted;
        fields->counts_up = true;
    }
    fields->counts_up = fields->counts_up && spells_index(field, fields->filled);
    fields->filled++;
    fields->quoted += quoted;
    fields->numbers += number;
    fields->bare_numbers += number && !quoted;
    fields->missing += !number && marks_missing_value(field);
}

Fields split_fields(Span line, uint8_t separator) {
    Fields fields = {0};
    line = without_mark(line);
    /* Stop at twice the limit of columns. Counting further would only delay the error. */
    for (size_t position = 1; line.start < line.end && fields.numbers / 2 <= TETRO_MAX_COLS;
         position++) {
        Span field = take_field(&line, separator, HEED_QUOTES);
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

/* ---- Numbers as people write them ---- */

/* Whether a person would read the field as a number, such as 12, 1.5 or "1,200.50". */
static bool is_amount(Span field) {
    Lexer lexer = lexer_start(field, TETRO_LAYOUT_BARE);
    int64_t value = 0;
    const bool whole = lexer_next(&lexer, &value) && lexer.at == lexer.end;
    if (whole || lexer.fault == LEX_FRACTION) {
        return true;
    }
    size_t points = 0; /* a date may have two */
    const uint8_t *at = field.start + 1;
    for (; at < field.end && (is_digit(*at) || *at == ',' || *at == '.' || *at == ' '); at++) {
        points += *at == '.';
    }
    return starts_like_number(field) && at == field.end && points < 2;
}

/* Whether it is a sign, currency or punctuation, but not one in column names like _1 or [,1]. */
static bool is_symbol(uint32_t code_point) {
    static const uint32_t bounds[][2] = {
        {' ', '+'},       {'-', '-'},       {'/', '/'},       {':', '@'},
        {'{', '~'},       {0xA0, 0xA9},     {0xB0, 0xB1},     {0x058F, 0x058F},
        {0x060B, 0x060B}, {0x09F3, 0x09F3}, {0x0E3F, 0x0E3F}, {0x17DB, 0x17DB},
        {0x2000, 0x2BFF}, {0xFE50, 0xFE6F}, {0xFF01, 0xFF0D}, {0xFFE0, 0xFFE6}};
    for (size_t i = 0; i < COUNT_OF(bounds); i++) {
        if (code_point >= bounds[i][0] && code_point <= bounds[i][1]) {
            return true;
        }
    }
    return false;
}

/* Skips up to three capital letters before a currency sign, as in R$, US$ or CN¥. */
static const uint8_t *skip_country(Span field) {
    Span rest = field;
    while (rest.start < rest.end && rest.start - field.start < 3 && *rest.start >= 'A' &&
           *rest.start <= 'Z') {
        rest.start++;
    }
    const bool has_sign =
        starts_with(rest, "$") || starts_with(rest, "£") || starts_with(rest, "¥");
    return has_sign ? rest.start : field.start;
}

static Span without_symbols(Span field) {
    Span rest = {field.end, field.end};
    for (const uint8_t *at = skip_country(field); at < field.end;) {
        uint32_t code_point = 0;
        const size_t length = utf8_decode(at, (size_t)(field.end - at), &code_point);
        /* Invalid UTF-8 is read as Windows-1252, whose currencies and dashes are below 0xA6. */
        const bool symbol = length > 0 ? is_symbol(code_point) : *at < 0xA6;
        const uint8_t *const next = at + MAX(length, 1);
        if (!symbol) {
            rest = (Span){MIN(rest.start, at), next};
        }
        at = next;
    }
    return rest;
}

static Span without_quotes(Span field) {
    while (field.start < field.end && (*field.start == '"' || *field.start == ' ')) {
        field.start++;
    }
    while (field.start < field.end && (field.end[-1] == '"' || field.end[-1] == ' ')) {
        field.end--;
    }
    return field;
}

NumberCounts count_numbers(Span line, uint8_t separator, size_t dropped, Quoting quoting) {
    NumberCounts counts = {0};
    line = without_mark(line);
    for (size_t position = 1; line.start < line.end; position++) {
        const Span field = without_quotes(take_field(&line, separator, quoting));
        if (position <= dropped || span_size(field) == 0) {
            continue;
        }
        const Span core = without_symbols(field);
        const bool plain = is_amount(field);
        counts.fields = position - dropped;
        counts.plain += plain;
        counts.with_symbols += !plain && span_size(core) > 0 && is_amount(core);
    }
    return counts;
}

size_t count_unnamed(Span line, uint8_t separator, size_t dropped) {
    Span rest = {skip_fields(without_mark(line), separator, dropped), line.end};
    size_t count = 0;
    while (starts_with(without_quotes(take_field(&rest, separator, HEED_QUOTES)), "Unnamed: 0")) {
        count++;
    }
    return count;
}

/* ---- Rows ---- */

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
