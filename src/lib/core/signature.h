/* The kinds of file that are known by their first bytes. */
#ifndef LIB_CORE_SIGNATURE_H
#define LIB_CORE_SIGNATURE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { FILE_NPY, FILE_UTF16_LITTLE, FILE_UTF16_BIG, FILE_ZIP, FILE_COMPRESSED } FileKind;

typedef struct {
    FileKind kind;
    const char *bytes;   /* with # for any digit, and ? for any letter from P to _ */
    const char *program; /* that decompresses it */
} Signature;

enum { LONGEST_SIGNATURE = 10 };

/* The one that the bytes start with, or null. `*undecided` is whether more bytes might give one. */
const Signature *find_signature(const uint8_t *bytes, size_t size, bool *undecided);

#endif
