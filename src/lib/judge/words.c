/* Reads words and blanks from a source, and parses a word as a real number on the way. */
#include "lib/judge/words.h"

#include "lib/core/text.h"

#include <float.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { END = -1 };

/* ---- Real numbers ---- */

static void take_digit(Real *real, uint8_t digit) {
    real->digits_seen++;
    if (real->kept_count < sizeof real->kept - 1) {
        real->kept[real->kept_count] = (char)digit;
        real->kept_count += real->kept_count > 0 || digit != '0';
        real->scale -= real->has_point;
        return;
    }
    real->scale += !real->has_point;
    if (digit != '0') {
        real->kept[real->kept_count - 1] = '1';
    }
}

static void take_in_digits(Real *real, uint8_t byte) {
    const bool after_lone_zero =
        real->digits_seen == 1 && real->kept_count == 0 && !real->has_point;
    if (is_digit(byte) || (real->hexadecimal && byte >= 'a' && byte <= 'f')) {
        take_digit(real, byte);
    } else if (byte == '.' && !real->has_point) {
        real->has_point = true;
    } else if (byte == 'x' && after_lone_zero && !real->hexadecimal) {
        real->hexadecimal = true;
        real->digits_seen = 0;
    } else if (byte == (real->hexadecimal ? 'p' : 'e') && real->digits_seen > 0) {
        real->part = AT_EXPONENT_SIGN;
    } else {
        real->part = NOT_A_REAL;
    }
}

static void real_take(Real *real, uint8_t byte) {
    enum { HUGE_EXPONENT = 100000000 }; /* far past any double; the cap only prevents overflow */
    if (real->part == AT_SIGN || real->part == AT_EXPONENT_SIGN) {
        *(real->part == AT_SIGN ? &real->negative : &real->exponent_negative) = byte == '-';
        real->part++;
        if (byte == '+' || byte == '-') {
            return;
        }
    }
    if (real->part == IN_DIGITS) {
        take_in_digits(real, lower_case(byte));
    } else if (real->part == IN_EXPONENT && is_digit(byte)) {
        real->exponent = MIN(real->exponent, HUGE_EXPONENT) * 10 + (byte - '0');
    } else {
        real->part = NOT_A_REAL;
    }
}

/* The text for strtod is written with no decimal point, so the locale cannot change the result.
 * Like glibc's scanf, this accepts an exponent with no digits, and "0x.". */
bool real_value(const Real *real, double *value) {
    if (real->part == NOT_A_REAL ||
        (real->digits_seen == 0 && !(real->hexadecimal && real->has_point))) {
        return false;
    }
    const int64_t exponent = (real->exponent_negative ? -real->exponent : real->exponent) +
                             real->scale * (real->hexadecimal ? 4 : 1);
    char text[sizeof real->kept + 32];
    snprintf(text, sizeof text, "%s%s0%.*s%c%" PRId64, real->negative ? "-" : "",
             real->hexadecimal ? "0x" : "", (int)real->kept_count, real->kept,
             real->hexadecimal ? 'p' : 'e', exponent);
    *value = strtod(text, NULL);
    return *value >= -DBL_MAX && *value <= DBL_MAX;
}

/* ---- Words ---- */

/* Returns false if the input ends or fails before the window has `size` bytes. */
static bool fill(Words *words, size_t size) {
    Source *const source = &words->source;
    while (source->window_size < size && !source->ended && source->failure == TETRO_OK) {
        source_fill(source, READ_BYTES, true);
    }
    return source->window_size >= size;
}

ALWAYS_INLINE int32_t peek(Words *words) {
    if (words->source.window_size == 0 && !fill(words, 1)) {
        return END;
    }
    words->past_limit |= source_offset(&words->source) >= words->limit;
    return words->past_limit ? END : words->source.window[0];
}

void words_skip_byte_order_mark(Words *words) {
    if (peek(words) == 0xEF && fill(words, 3) && !memcmp(words->source.window, "\xEF\xBB\xBF", 3)) {
        source_take(&words->source, 3);
    }
}

ALWAYS_INLINE bool is_blank(const Words *words, int32_t byte) {
    return byte == ' ' || byte == '\t' || byte == '\n' || byte == '\r' ||
           (words->kattis && (byte == '\f' || byte == '\v'));
}

int32_t words_take_blank(Words *words) {
    return is_blank(words, peek(words)) ? *source_take(&words->source, 1) : NO_BLANK;
}

bool words_take(Words *words, bool reals, Word *word) {
    while (words_take_blank(words) != NO_BLANK) {
    }
    *word = (Word){0};
    bool after_nul = false;
    for (int32_t byte = 0; (byte = peek(words)) != END && !is_blank(words, byte);) {
        after_nul |= byte == 0 && words->kattis;
        if (reals && !after_nul) {
            real_take(&word->real, (uint8_t)byte);
        }
        if (word->size < WORD_BYTES_KEPT) {
            word->text[word->size++] = (char)byte;
        } else if (!after_nul && (!reals || word->real.part == NOT_A_REAL)) {
            break;
        }
        source_take(&words->source, 1);
    }
    return word->size > 0;
}
