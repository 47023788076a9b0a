#include "lib/input/lines/utf16.h"

#include "lib/core/text.h"

#include <string.h>

static uint32_t unit_at(const uint8_t *bytes, bool big_endian) {
    return (uint32_t)bytes[!big_endian] << 8 | bytes[big_endian];
}

/* Converts four units at once if they are all ASCII, as nearly all of a batch is. */
static bool convert_ascii(const uint8_t *utf16, bool big_endian, uint8_t *utf8) {
    uint64_t units = 0;
    memcpy(&units, utf16, sizeof units);
    if (units & (big_endian ? 0x80FF80FF80FF80FF : 0xFF80FF80FF80FF80)) {
        return false;
    }
    units >>= big_endian ? 8 : 0;
    units |= units >> 8;
    const uint32_t bytes = (uint32_t)((units & 0xFFFF) | (units >> 16 & 0xFFFF0000));
    memcpy(utf8, &bytes, sizeof bytes);
    return true;
}

Transcoded utf16_to_utf8(const uint8_t *utf16, size_t size, bool big_endian, uint8_t *utf8) {
    enum { HIGH_SURROGATE = 0xD800, LOW_SURROGATE = 0xDC00, SURROGATES = 0x400 };
    size_t at = 0;
    size_t written = 0;
    while (size - at >= 2) {
        if (size - at >= 8 && convert_ascii(utf16 + at, big_endian, utf8 + written)) {
            at += 8;
            written += 4;
            continue;
        }
        uint32_t code_point = unit_at(utf16 + at, big_endian);
        if (code_point - HIGH_SURROGATE < SURROGATES) {
            if (size - at < 4) {
                break;
            }
            const uint32_t low = unit_at(utf16 + at + 2, big_endian) - LOW_SURROGATE;
            if (low < SURROGATES) {
                code_point = 0x10000 + (code_point - HIGH_SURROGATE) * SURROGATES + low;
                at += 2;
            }
        }
        at += 2;
        const bool unpaired = code_point - HIGH_SURROGATE < 2 * SURROGATES;
        written += utf8_encode(unpaired ? 0xFFFD : code_point, utf8 + written);
    }
    return (Transcoded){at, written};
}
