/* Maps input files into memory, on any thread. If a file shrinks while it is mapped, it reads as
 * zeros, and the tool does not crash. */
#ifndef TOOL_IO_MAPPING_H
#define TOOL_IO_MAPPING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *_Atomic bytes;
    _Atomic size_t size;
    _Atomic bool lost_pages; /* the file shrank, so no result from it can be trusted */
} Mapping;

/* Returns null if the file cannot be mapped, or is faster to read. `other_threads_busy` is whether
 * other threads are busy with other files. */
Mapping *mapping_open(int fd, uint64_t size, bool other_threads_busy);

/* Frees the memory of pages that have been read. They are mapped in again if they are touched. */
void mapping_release(const Mapping *mapping, size_t offset, size_t size);

void mapping_close(Mapping *mapping);

#endif
