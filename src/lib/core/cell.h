/* Reading one cell of any format. With a constant format there is no branch, so loops vectorise. */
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
    } wide = {read_bits64(address, format.swapped)};
    return wide.value;
}

/* Added to 1.5 * 2^52, a number is rounded to a whole one, which then stands in the low bits. The
 * sum is stored, so that no compiler keeps more precision. Nothing here traps on a NaN. */
ALWAYS_INLINE int32_t whole_cell(double value, uint32_t *misfits) {
    const union {
        double value;
        uint64_t bits;
    } shifted = {value + 0x1.8p52};
    const int32_t cell = (int32_t)(uint32_t)shifted.bits;
    *misfits |= (double)cell != value;
    return cell;
}

/* Sets some bit of `*misfits` if the value is outside int32_t, or not whole. */
ALWAYS_INLINE int32_t read_cell(const uint8_t *address, CellFormat format, uint32_t *misfits) {
    switch (format.type) {
    case TETRO_BOOL: return *address != 0;
    case TETRO_INT8: return (int8_t)*address;
    case TETRO_UINT8: return *address;
    case TETRO_INT16: return (int16_t)read_bits16(address, format.swapped);
    case TETRO_UINT16: return read_bits16(address, format.swapped);
    case TETRO_INT32:
    case TETRO_UINT32: {
        const uint32_t bits = read_bits32(address, format.swapped);
        *misfits |= format.type == TETRO_UINT32 ? bits >> 31 : 0;
        return (int32_t)bits;
    }
    case TETRO_INT64:
    case TETRO_UINT64: {
        const uint64_t bits = read_bits64(address, format.swapped);
        const uint32_t sign = (uint32_t)bits >> 31;
        const uint32_t high = (uint32_t)(bits >> 32);
        *misfits |= format.type == TETRO_UINT64 ? high | sign : high + sign;
        return (int32_t)(uint32_t)bits;
    }
    default: return whole_cell(read_float(address, format), misfits);
    }
}

#endif
