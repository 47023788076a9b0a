/* The leading lines of a text, which plans and hints are made from. They stay in their chunk, and
 * are copied only if that ends before the decision. */
#ifndef LIB_INPUT_LAYOUTS_HEAD_H
#define LIB_INPUT_LAYOUTS_HEAD_H

#include "lib/core/buffer.h"
#include "lib/core/text.h"

typedef struct {
    Buffer lines;
    Buffer text; /* the lines that were copied, each with a LF */
} HeadMemory;

typedef struct {
    HeadMemory *memory;
    size_t count;
    size_t kept;          /* so many of the lines have been copied */
    size_t kept_size;     /* in bytes */
    const uint8_t *chunk; /* that the others are in */
    size_t weight;        /* of them all, as head_weight gives it */
} Head;

Span head_text(const Head *head, size_t index);
uint64_t head_number(const Head *head, size_t index);

/* The bytes of the lines from `first` on, and 256 more for each. So one limit bounds both their
 * number and their size. */
size_t head_weight(const Head *head, size_t first);

/* These three return false if memory ran out. */
bool head_add(Head *head, Span line, uint64_t number);
/* Copies the lines that are still in their chunk. */
bool head_keep(Head *head);
/* Copies them too, and then `rest`. Sets that to all the text from the line at `first` on. */
bool head_join(Head *head, size_t first, Span *rest);

/* Forgets the blank lines and comments before the line at `end`. */
void head_drop_comments(Head *head, size_t end);

#endif
