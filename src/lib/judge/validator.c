/* tetro_validate: checks that a judge's test is one grid within the limits, written in exactly the
 * canonical form. A vector scanner passes most rows. Any other line is checked byte by byte. */
#include "lib/batch/solver.h"
#include "lib/core/signature.h"
#include "lib/input/cutter.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    tetro_limits limits;
    bool crlf;
    const Routines *routines;
    Buffer *cells;
    uint64_t line; /* the number of lines that have passed */
    uint64_t rows;
    uint64_t cols;
} Validator;

/* ---- The check byte by byte, which reports every error ---- */

typedef struct {
    const uint8_t *start; /* of the line */
    const uint8_t *at;
    const uint8_t *end; /* of the chunk */
    uint64_t line;
    Fault *fault;
} Cursor;

enum { END_OF_INPUT = -1 };

static int32_t peek(const Cursor *cursor) {
    return cursor->at < cursor->end ? *cursor->at : END_OF_INPUT;
}

static uint64_t column(const Cursor *cursor) {
    return (uint64_t)(cursor->at - cursor->start) + 1;
}

static bool ends_line(int32_t byte) {
    return byte == '\n' || byte == '\r' || byte == END_OF_INPUT;
}

static bool refuse(const Cursor *cursor, const char *rule) {
    return fault_at(cursor->fault, cursor->line, column(cursor), "%s", rule);
}

static bool refuse_byte(const Cursor *cursor, const char *expected) {
    const size_t left = (size_t)(cursor->end - cursor->at);
    if (left >= 2 && (!memcmp(cursor->at, "\xFF\xFE", 2) || !memcmp(cursor->at, "\xFE\xFF", 2) ||
                      (left >= 3 && !memcmp(cursor->at, "\xEF\xBB\xBF", 3)))) {
        return refuse(cursor, "a byte-order mark is not allowed");
    }
    bool undecided = false;
    const Signature *const signature = find_signature(cursor->at, left, &undecided);
    if (cursor->line == 1 && cursor->at == cursor->start && signature && signature->program) {
        return fault_at(cursor->fault, 1, 1, "this is %s data, but a test must be plain text",
                        signature->program);
    }
    uint32_t code_point = 0;
    const size_t length = utf8_decode(cursor->at, left, &code_point);
    const int32_t byte = peek(cursor);
    const Quote quoted = quote(cursor->at, MAX(length, 1));
    const char *const found = byte == '\t' ? "a tab" : byte == '\0' ? "a NUL byte" : quoted.text;
    return fault_at(cursor->fault, cursor->line, column(cursor), "expected %s, found %s", expected,
                    found);
}

static bool check_number(Cursor *cursor, const char *name, Bounds bounds, int64_t *value) {
    const Cursor first = *cursor;
    const bool negative = peek(cursor) == '-' && bounds.least < 0;
    cursor->at += negative;
    if (peek(cursor) == '+' || peek(cursor) == '-') {
        return refuse(cursor, "a sign is not allowed");
    }
    if (peek(cursor) == ' ' && !negative) {
        return refuse(cursor, cursor->at == cursor->start ? "a leading space is not allowed"
                                                          : "an extra space is not allowed");
    }
    if (ends_line(peek(cursor))) {
        return refuse(cursor, "a sign has no digits");
    }
    const uint8_t *const digits = cursor->at;
    for (*value = 0; cursor->at < cursor->end && is_digit(*cursor->at); cursor->at++) {
        *value = MIN(*value, INT64_MAX / 100) * 10 + (*cursor->at - '0');
    }
    if (cursor->at == digits) {
        return refuse_byte(cursor, "a digit");
    }
    if (*digits == '0' && (negative || cursor->at - digits > 1)) {
        return refuse(&first, "a leading zero is not allowed");
    }
    *value = negative ? -*value : *value;
    return (*value >= bounds.least && *value <= bounds.greatest) ||
           fault_at(cursor->fault, cursor->line, column(&first),
                    "%s %s is outside the range %" PRId32 "..%" PRId32, name,
                    quote(first.at, (size_t)(cursor->at - first.at)).text, bounds.least,
                    bounds.greatest);
}

/* Steps over the space before number `index`, counted from 0, of a line of `expected` numbers. */
static bool check_gap(Cursor *cursor, uint64_t index, uint64_t expected) {
    if (index > 0 && !ends_line(peek(cursor))) {
        if (peek(cursor) != ' ') {
            return refuse_byte(cursor, "a space");
        }
        cursor->at++;
    }
    return !ends_line(peek(cursor)) ||
           fault_at(cursor->fault, cursor->line, column(cursor),
                    "the line has %" PRIu64 " number%s, expected %" PRIu64, index, plural(index),
                    expected);
}

static bool check_line_end(Cursor *cursor, uint64_t count, bool crlf) {
    if (peek(cursor) == ' ') {
        return cursor->at + 1 < cursor->end && is_digit(cursor->at[1])
                   ? fault_at(cursor->fault, cursor->line, column(cursor) + 1,
                              "the line has too many numbers, expected %" PRIu64, count)
                   : refuse(cursor, "a trailing space is not allowed");
    }
    if (peek(cursor) == END_OF_INPUT) {
        return refuse(cursor, "the final newline is missing");
    }
    if (!ends_line(peek(cursor))) {
        return refuse_byte(cursor, "the end of the line");
    }
    const size_t size = crlf ? 2 : 1;
    if ((size_t)(cursor->end - cursor->at) < size ||
        memcmp(cursor->at, crlf ? "\r\n" : "\n", size) != 0) {
        return refuse(cursor, crlf ? "lines must end in CRLF"
                                   : "lines must end in LF, not CR or CRLF (but see --crlf)");
    }
    cursor->at += size;
    return true;
}

static bool check_header(Validator *validator, Cursor *cursor) {
    int64_t rows = 0;
    int64_t cols = 0;
    const Bounds sides = {validator->limits.min_side, validator->limits.max_side};
    if (!check_gap(cursor, 0, 2) || !check_number(cursor, "the height", sides, &rows) ||
        !check_gap(cursor, 1, 2) || !check_number(cursor, "the width", sides, &cols) ||
        !check_line_end(cursor, 2, validator->crlf)) {
        return false;
    }
    validator->rows = (uint64_t)rows;
    validator->cols = (uint64_t)cols;
    return check_shape(rows, cols, 1, 1, cursor->fault);
}

static bool check_line(Validator *validator, Cursor *cursor) {
    cursor->start = cursor->at;
    cursor->line = ++validator->line;
    if (cursor->line == 1) {
        return check_header(validator, cursor);
    }
    if (cursor->line > validator->rows + 1) {
        return refuse(cursor, "an extra line after the grid is not allowed");
    }
    const Bounds cells = {validator->limits.min_cell, validator->limits.max_cell};
    for (uint64_t index = 0; index < validator->cols; index++) {
        int64_t cell = 0;
        if (!check_gap(cursor, index, validator->cols) ||
            !check_number(cursor, "the cell", cells, &cell)) {
            return false;
        }
    }
    return check_line_end(cursor, validator->cols, validator->crlf);
}

/* ---- The vector path, which passes valid rows and leaves the others to check_line ---- */

/* Checks a row's spelling by its length. The cells 7 and 12 need four bytes, "7 12", and a leading
 * zero or an extra space would add more. The scanner has already refused other separators. */
static bool is_strict_row(const Validator *validator, const Cursor *cursor, const uint8_t *end,
                          const uint16_t *cells, size_t count) {
    const bool well_ended = validator->crlf ? cursor->end - end >= 2 && memcmp(end, "\r\n", 2) == 0
                                            : end < cursor->end && *end == '\n';
    if (!well_ended || count != validator->cols || validator->line > validator->rows) {
        return false;
    }
    Bounds bounds;
    const size_t digits = validator->routines->count_digits(cells, count, &bounds);
    return (size_t)(end - cursor->at) == digits + count - 1 &&
           bounds.least >= validator->limits.min_cell &&
           bounds.greatest <= validator->limits.max_cell;
}

static void pass_strict_rows(Validator *validator, Cursor *cursor) {
    Line lines[512];
    const uint16_t *cells = validator->cells->data;
    Scan scan = {.text = cursor->at,
                 .size = (size_t)(cursor->end - cursor->at),
                 .narrow = validator->cells->data,
                 .lines = lines,
                 .lines_limit = lines + COUNT_OF(lines) - LINES_PAST_LIMIT};
    validator->routines->scanners[NARROW_SCANNER](&scan, STRICT_DIALECT);
    for (const Line *line = lines; line < scan.lines; line++) {
        const uint8_t *const end = scan.text + line->end;
        if (!is_strict_row(validator, cursor, end, cells, line->shape)) {
            return;
        }
        cells += line->shape;
        cursor->at = end + (validator->crlf ? 2 : 1);
        validator->line++;
    }
}

static bool check_chunk(Validator *validator, const Chunk *chunk, Fault *fault) {
    if (!buffer_reserve(validator->cells, (chunk->size / 2 + 1) * sizeof(uint16_t))) {
        return fault_of(fault, TETRO_NO_MEMORY);
    }
    Cursor cursor = {.at = chunk->bytes, .end = chunk->bytes + chunk->size, .fault = fault};
    while (cursor.at < cursor.end) {
        if (validator->line > 0 && validator->routines->scanners[NARROW_SCANNER]) {
            pass_strict_rows(validator, &cursor);
        }
        if (cursor.at < cursor.end && !check_line(validator, &cursor)) {
            return false;
        }
    }
    return true;
}

/* No valid line is this long. A longer one shows its error within this many bytes. */
static size_t longest_line(const tetro_limits *limits) {
    const uint64_t cols = (uint64_t)MIN(limits->max_side, TETRO_MAX_COLS);
    return (size_t)(cols * sizeof "-2147483648" + sizeof(Quote));
}

static bool check_test(Validator *validator, Source source, Buffer *text, Fault *fault) {
    const CutRequest request = {READ_BYTES, .may_wait = true,
                                .verbatim_up_to = longest_line(&validator->limits)};
    Cutter cutter = {.source = source};
    Chunk chunk;
    do {
        cut_chunk(&cutter, text, request, &chunk);
        if (chunk.size > 0 && !check_chunk(validator, &chunk, fault)) {
            return false;
        }
    } while (!chunk.last);

    const uint64_t next_line = validator->line + 1;
    if (chunk.fault.status != TETRO_OK) {
        *fault = chunk.fault;
        return false;
    }
    if (validator->line == 0) {
        return fault_at(fault, 1, 1, "the test is empty");
    }
    return validator->line > validator->rows ||
           fault_at(fault, next_line, 1, "the test ends after %" PRIu64 " of %" PRIu64 " rows",
                    validator->line - 1, validator->rows);
}

static bool read_limits(const tetro_limits *given, tetro_limits *limits) {
    enum { FIRST_RELEASE_SIZE = 24 };
    return (!given || read_sized_struct(given, FIRST_RELEASE_SIZE, limits, sizeof *limits)) &&
           !(limits->flags & ~TETRO_LIMITS_CRLF) && limits->min_side >= 1 &&
           limits->min_side <= limits->max_side && limits->min_cell <= limits->max_cell;
}

tetro_status tetro_validate(tetro_solver *solver, const tetro_input *input,
                            const tetro_limits *limits, uint64_t shape[2]) {
    if (!solver || !is_valid_input(input)) {
        return solver_refuse_argument(solver, "the input is null");
    }
    Validator validator = {.limits = TETRO_LIMITS_INIT,
                           .routines = solver->engine.routines,
                           .cells = &solver->thread_states[0].lines.narrow};
    if (!read_limits(limits, &validator.limits)) {
        return solver_refuse_argument(solver, "the limits allow no grid, or have an unknown flag");
    }
    validator.crlf = validator.limits.flags & TETRO_LIMITS_CRLF;
    solver_begin(solver);
    Fault fault;
    if (!check_test(&validator, source_of(input), &solver->slots[0].text, &fault)) {
        return solver_fail(solver, &fault, 0);
    }
    if (shape) {
        shape[0] = validator.rows;
        shape[1] = validator.cols;
    }
    return TETRO_OK;
}
