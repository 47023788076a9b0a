/* Files mapped into memory, on any thread. Where one shrinks meanwhile, it reads as zeros. */
#ifndef TOOL_IO_MAPPING_H
#define TOOL_IO_MAPPING_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *_Atomic bytes;
    _Atomic size_t size;
    _Atomic bool lost_pages; /* so nothing that came from it can be believed */
    size_t released;
} Mapping;

/* Returns null if the file cannot be mapped, or had better not be. */
Mapping *mapping_open(int fd, uint64_t size);

/* Keeps the resident set small. */
void mapping_release_before(Mapping *mapping, uint64_t offset);

void mapping_close(Mapping *mapping);

#endif
