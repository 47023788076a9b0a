#include "lib/judge/real.h"

#include "lib/core/text.h"

#include <float.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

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

void real_take(Real *real, uint8_t byte) {
    enum { HUGE_EXPONENT = 100000000 };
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

/* strtod gets no decimal point, which is all that a locale changes. Like glibc's scanf, this lets
 * by an exponent with no digits, and "0x.". */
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
