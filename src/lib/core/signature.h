/* Recognises a kind of file by its signature: the "magic" bytes that it starts with. */
#ifndef LIB_CORE_SIGNATURE_H
#define LIB_CORE_SIGNATURE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { FILE_NPY, FILE_UTF16_LITTLE, FILE_UTF16_BIG, FILE_ZIP, FILE_COMPRESSED } FileKind;

typedef struct {
    FileKind kind;
    const char *bytes;   /* # stands for any digit, and ? for any byte from 0x50 to 0x5F */
    const char *program; /* the program that decompresses it, or null */
} Signature;

enum { LONGEST_SIGNATURE = 10 };

/* Returns the signature that the bytes start with. If there is none, it returns null, and sets
 * `*undecided` to whether more bytes might complete one. */
const Signature *find_signature(const uint8_t *bytes, size_t size, bool *undecided);

#endif
