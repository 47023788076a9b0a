/* A floating-point number as scanf reads one, a byte at a time, in any locale and in flat memory.
 */
#ifndef LIB_JUDGE_REAL_H
#define LIB_JUDGE_REAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { AT_SIGN, IN_DIGITS, AT_EXPONENT_SIGN, IN_EXPONENT, NOT_A_REAL } RealPart;

/* All zero is the start of one. */
typedef struct {
    RealPart part;
    bool negative, hexadecimal, has_point, exponent_negative;
    uint64_t digits_seen;
    char kept[48]; /* the first significant digits; the last stands for all that follow */
    size_t kept_count;
    int64_t scale; /* the number is `kept`, moved by so many digits */
    int64_t exponent;
} Real;

void real_take(Real *real, uint8_t byte);

/* Returns false unless the bytes so far are a finite number. */
bool real_value(const Real *real, double *value);

#endif
