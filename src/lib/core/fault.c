/* Formats the messages of faults, and gives the text of each status. */
#include "lib/core/fault.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *tetro_status_text(tetro_status status) {
    switch (status) {
    case TETRO_OK: return "no error";
    case TETRO_BAD_DATA: return "bad data";
    case TETRO_BAD_ARGUMENT: return "bad argument";
    case TETRO_UNSUPPORTED: return "this CPU lacks the instruction set";
    case TETRO_NO_MEMORY: return "out of memory";
    case TETRO_READ_FAILED: return "the input could not be read";
    case TETRO_CANCELLED: return "cancelled";
    }
    return "unknown status";
}

bool fault_at(Fault *fault, uint64_t line, uint64_t column, const char *format, ...) {
    fault->status = TETRO_BAD_DATA;
    fault->line = line;
    fault->column = column;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault->message, sizeof fault->message, format, arguments);
    va_end(arguments);
    return false;
}

bool fault_of(Fault *fault, tetro_status status) {
    fault_at(fault, 0, 0, "%s", tetro_status_text(status));
    fault->status = status;
    return false;
}

void fault_append(Fault *fault, const char *format, ...) {
    const size_t length = strlen(fault->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault->message + length, sizeof fault->message - length, format, arguments);
    va_end(arguments);
}

bool check_shape(int64_t rows, int64_t cols, uint64_t line, uint64_t column, Fault *fault) {
    if (shape_is_valid(rows, cols)) {
        return true;
    }
    if (cols > TETRO_MAX_COLS) {
        return fault_at(fault, line, column, "more columns than the limit of %d", TETRO_MAX_COLS);
    }
    if (rows > TETRO_MAX_ROWS) {
        return fault_at(fault, line, column, "more rows than the limit of %d", TETRO_MAX_ROWS);
    }
    return fault_at(fault, line, column,
                    "a %" PRId64 " by %" PRId64 " grid is too small: a piece needs 4 cells", rows,
                    cols);
}
