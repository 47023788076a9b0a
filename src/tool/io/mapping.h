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
} Mapping;

/* Returns null if the file cannot be mapped, or is faster to read. `beside_others` is whether other
 * threads are busy with other files. */
Mapping *mapping_open(int fd, uint64_t size, bool beside_others);

/* Takes whole pages out of the resident set. */
void mapping_release(const Mapping *mapping, size_t offset, size_t size);

void mapping_close(Mapping *mapping);

#endif
