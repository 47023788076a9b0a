/* Reads one cell of any format. Given a constant format it has no branch, so loops vectorise. */
#ifndef LIB_CORE_CELL_H
#define LIB_CORE_CELL_H

#include "lib/core/grid.h"

#include <string.h>

#define DEFINE_READ_BITS(bits)                                                                     \
    ALWAYS_INLINE uint##bits##_t read_bits##bits(const uint8_t *address, bool swapped) {           \
        uint##bits##_t value = 0;                                                                  \
        memcpy(&value, address, sizeof value);                                                     \
        return swapped ? __builtin_bswap##bits(value) : value;                                     \
    }
DEFINE_READ_BITS(16)
DEFINE_READ_BITS(32)
DEFINE_READ_BITS(64)

ALWAYS_INLINE double read_float(const uint8_t *address, CellFormat format) {
    if (format.type == TETRO_FLOAT32) {
        const union {
            uint32_t bits;
            float value;
        } single = {read_bits32(address, format.swapped)};
        return single.value;
    }
    const union {
        uint64_t bits;
        double value;
    } full = {read_bits64(address, format.swapped)};
    return full.value;
}

/* A cast to int32_t is undefined for a NaN or a large value. Adding 1.5 * 2^52 instead rounds the
 * value to an integer, and leaves that in the low bits of the sum. The sum is stored in a double so
 * that the compiler cannot keep it in higher precision. */
ALWAYS_INLINE int32_t cell_of_float(double value, uint32_t *invalid) {
    const union {
        double value;
        uint64_t bits;
    } shifted = {value + 0x1.8p52};
    const int32_t cell = (int32_t)(uint32_t)shifted.bits;
    *invalid |= (double)cell != value;
    return cell;
}

/* Makes `*invalid` nonzero if the value is outside int32_t, or is not a whole number. */
ALWAYS_INLINE int32_t read_cell(const uint8_t *address, CellFormat format, uint32_t *invalid) {
    switch (format.type) {
    case TETRO_BOOL: return *address != 0;
    case TETRO_INT8: return (int8_t)*address;
    case TETRO_UINT8: return *address;
    case TETRO_INT16: return (int16_t)read_bits16(address, format.swapped);
    case TETRO_UINT16: return read_bits16(address, format.swapped);
    case TETRO_INT32:
    case TETRO_UINT32: {
        const uint32_t bits = read_bits32(address, format.swapped);
        *invalid |= format.type == TETRO_UINT32 ? bits >> 31 : 0;
        return (int32_t)bits;
    }
    case TETRO_INT64:
    case TETRO_UINT64: {
        const uint64_t bits = read_bits64(address, format.swapped);
        /* A signed value fits if its high half is 0 with the sign bit clear, or -1 with it set. */
        const uint32_t sign = (uint32_t)bits >> 31;
        const uint32_t high = (uint32_t)(bits >> 32);
        *invalid |= format.type == TETRO_UINT64 ? high | sign : high + sign;
        return (int32_t)(uint32_t)bits;
    }
    default: return cell_of_float(read_float(address, format), invalid);
    }
}

#endif
