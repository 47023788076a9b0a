/* The list of signatures, and the search in it. */
#include "lib/core/signature.h"

#include "lib/core/text.h"

static const Signature signatures[] = {
    {FILE_NPY, "\x93NUMPY", NULL},
    {FILE_UTF16_LITTLE, "\xFF\xFE", NULL},
    {FILE_UTF16_BIG, "\xFE\xFF", NULL},
    {FILE_ZIP, "PK\x03\x04", NULL},
    {FILE_COMPRESSED, "\x1F\x8B", "gzip"},
    {FILE_COMPRESSED, "\x28\xB5\x2F\xFD", "zstd"},
    {FILE_COMPRESSED, "?*M\x18", "zstd"}, /* a skippable frame, with which pzstd starts */
    {FILE_COMPRESSED, "\xFD\x37\x7A\x58\x5A", "xz"},
    {FILE_COMPRESSED, "BZh#1AY&SY", "bzip2"},
    {FILE_COMPRESSED, "BZh#\x17rE8P\x90", "bzip2"}, /* an empty first member */
};

static bool matches(uint8_t byte, char pattern) {
    switch (pattern) {
    case '#': return is_digit(byte);
    case '?': return byte >= 0x50 && byte <= 0x5F;
    default: return byte == (uint8_t)pattern;
    }
}

const Signature *find_signature(const uint8_t *bytes, size_t size, bool *undecided) {
    *undecided = false;
    /* Nearly every input starts with a digit, and no signature does. Skipping the search for those
     * saves a noticeable share of the time of a small file. */
    if (size > 0 && is_digit(bytes[0])) {
        return NULL;
    }
    for (const Signature *known = signatures; known < signatures + COUNT_OF(signatures); known++) {
        size_t at = 0;
        while (at < size && known->bytes[at] && matches(bytes[at], known->bytes[at])) {
            at++;
        }
        if (!known->bytes[at]) {
            return known;
        }
        *undecided |= at == size;
    }
    return NULL;
}
